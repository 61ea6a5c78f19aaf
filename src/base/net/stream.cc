#include "base/net/stream.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <cerrno>
#include <new>

#include "base/openssl.h"

namespace easel {
namespace {

std::optional<std::size_t> plain_outcome(ssize_t count) {
  if (count > 0) return count;
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  return std::nullopt;
}

tcp_info tcp_info_of(const Descriptor& socket) {
  tcp_info info{};
  socklen_t size = sizeof info;
  getsockopt(socket.get(), IPPROTO_TCP, TCP_INFO, &info, &size);
  return info;
}

}  // namespace

Stream::Stream(EventLoop& loop, Descriptor socket, TlsIdentity* tls)
    : socket_(std::move(socket)), watch_(loop, socket_.get()) {
  if (tls == nullptr) return;
  session_.reset(SSL_new(tls->current()));
  if (!session_) throw std::bad_alloc();
  SSL_set_fd(session_.get(), socket_.get());
  SSL_set_accept_state(session_.get());
}

std::optional<std::size_t> Stream::read(std::span<char> into) {
  if (!session_) return plain_outcome(recv(socket_.get(), into.data(), into.size(), 0));
  // OpenSSL takes one record at a time from the socket, so none waits where epoll cannot see it.
  ERR_clear_error();
  return tls_outcome(SSL_read(session_.get(), into.data(), static_cast<int>(into.size())));
}

std::optional<std::size_t> Stream::write(std::string_view bytes) {
  if (!session_)
    return plain_outcome(send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
  ERR_clear_error();
  return tls_outcome(SSL_write(session_.get(), bytes.data(), openssl::length_of(bytes)));
}

std::optional<std::size_t> Stream::tls_outcome(int result) {
  if (result > 0) return result;
  const int error = SSL_get_error(session_.get(), result);
  ERR_clear_error();
  if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_WANT_WRITE) return std::nullopt;
  tls_waits_for_ = error == SSL_ERROR_WANT_READ ? Watch::For::reading : Watch::For::writing;
  return 0;
}

bool Stream::has_unread_bytes() const {
  char byte = 0;
  return recv(socket_.get(), &byte, 1, MSG_PEEK) > 0;
}

std::uint64_t Stream::delivered_bytes() const { return tcp_info_of(socket_).tcpi_bytes_acked; }

Milliseconds Stream::age_of_input() const {
  return Milliseconds(tcp_info_of(socket_).tcpi_last_data_recv);
}

void Stream::end_output() {
  if (session_) SSL_shutdown(session_.get());
  shutdown(socket_.get(), SHUT_WR);
}

void Stream::cut() { shutdown(socket_.get(), SHUT_RDWR); }

}  // namespace easel
