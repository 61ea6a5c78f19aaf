#include "base/net/curl_multi.h"

#include <memory>

#include "base/net/waiting.h"

namespace easel {
namespace {

struct Outcome {
  Event done;
  CURLcode code = CURLE_OK;
};

}  // namespace

CurlMulti::CurlMulti(EventLoop& loop) : loop_(loop), timer_(loop) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  multi_ = curl_multi_init();
  // In libcurl 7.88, transfers that share an HTTP/2 connection can stall each other.
  curl_multi_setopt(multi_, CURLMOPT_PIPELINING, CURLPIPE_NOTHING);
  curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, on_socket_change);
  curl_multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
  curl_multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, on_timer_change);
  curl_multi_setopt(multi_, CURLMOPT_TIMERDATA, this);
}

CurlMulti::~CurlMulti() { curl_multi_cleanup(multi_); }

Task<CURLcode> CurlMulti::perform(CURL* transfer) {
  Outcome outcome{Event(loop_)};
  curl_easy_setopt(transfer, CURLOPT_PRIVATE, &outcome);
  if (curl_multi_add_handle(multi_, transfer) != CURLM_OK) co_return CURLE_FAILED_INIT;
  const auto remove = [this](CURL* added) { curl_multi_remove_handle(multi_, added); };
  const std::unique_ptr<CURL, decltype(remove)> added(transfer, remove);
  co_await outcome.done;
  co_return outcome.code;
}

int CurlMulti::on_socket_change(CURL*, curl_socket_t descriptor, int wanted, void* self, void*) {
  auto& multi = *static_cast<CurlMulti*>(self);
  if (wanted == CURL_POLL_REMOVE) {
    multi.sockets_.erase(descriptor);
  } else {
    multi.sockets_.try_emplace(descriptor, multi.loop_, descriptor).first->second.wanted = wanted;
    multi.watch(descriptor);
  }
  return 0;
}

int CurlMulti::on_timer_change(CURLM*, long delay_ms, void* self) {
  auto& multi = *static_cast<CurlMulti*>(self);
  if (delay_ms < 0) {
    multi.timer_.cancel();
  } else {
    multi.timer_.after(Milliseconds(delay_ms), [&multi] { multi.advance(CURL_SOCKET_TIMEOUT, 0); });
  }
  return 0;
}

void CurlMulti::watch(curl_socket_t descriptor) {
  const auto found = sockets_.find(descriptor);
  if (found == sockets_.end()) return;
  Socket& socket = found->second;
  const auto wait = [&](Watch::For direction, int poll_flag, int event) {
    const Callback on_ready = [this, descriptor, event] { advance(descriptor, event); };
    socket.watch.when(direction, (socket.wanted & poll_flag) != 0 ? on_ready : nullptr);
  };
  wait(Watch::For::reading, CURL_POLL_IN, CURL_CSELECT_IN);
  wait(Watch::For::writing, CURL_POLL_OUT, CURL_CSELECT_OUT);
}

void CurlMulti::advance(curl_socket_t descriptor, int events) {
  int count = 0;
  curl_multi_socket_action(multi_, descriptor, events, &count);
  watch(descriptor);
  while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
    if (message->msg != CURLMSG_DONE) continue;
    Outcome* outcome = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &outcome);
    outcome->code = message->data.result;
    outcome->done.set();
  }
}

}  // namespace easel
