#include "runtime/host/host.h"

#include <algorithm>
#include <functional>

#include "base/limits.h"

namespace easel {
namespace {

std::string refuse_private(const std::vector<std::string>& allowed, const sockaddr& address) {
  const AddressRange range = AddressRange::of(address);
  const auto allows_it = [&](const std::string& text) {
    return AddressRange::parse(text).value().contains(range);
  };
  if (is_public(range) || std::ranges::any_of(allowed, allows_it)) return "";
  return fmt::format(
      "the address {} is loopback, private or reserved, and so is refused. To reach it, add it to "
      "fetch.allow in easel.toml.",
      address_text(address));
}

template <class T>
Task<Result<T>> in_time(EventLoop& loop, Task<Result<T>> task) {
  std::optional<Result<T>> result =
      co_await with_deadline(loop, Clock::now() + limits::file_wait_max, std::move(task));
  if (!result)
    co_return with_unknown_outcome(fail("the disk did not answer in time (file_wait_max)"));
  co_return std::move(*result);
}

}  // namespace

Host::Host(EventLoop& loop, HostSettings settings)
    : loop_(loop),
      settings_(std::make_shared<HostSettings>(std::move(settings))),
      programs_(loop, limits::children_max),
      file_thread_(loop),
      index_thread_(loop),
      index_(std::make_shared<NoteIndex>(*settings_)),
      web_(loop, settings_->http, std::bind_front(refuse_private, settings_->fetch_allow)) {}

Task<Result<ProgramEnd>> Host::run(Program program) {
  const Semaphore::Permit permit = co_await programs_.acquire();
  co_return co_await run_program(loop_, std::move(program));
}

Task<Result<std::string>> Host::read(std::string pattern, std::vector<std::string> encodings) {
  return in_time(loop_, file_thread_.run<std::string>(
                            [settings = settings_, pattern = std::move(pattern),
                             encodings = std::move(encodings)](HelperThread::Abandoned) {
                              return read_user_file(*settings, pattern, encodings);
                            }));
}

Task<Result<std::string>> Host::write(std::string path, std::string content, WriteMode mode) {
  return in_time(loop_, file_thread_.run<std::string>([settings = settings_, path = std::move(path),
                                                       content = std::move(content),
                                                       mode](HelperThread::Abandoned) {
    return write_user_file(*settings, path, content, mode);
  }));
}

Task<Result<std::vector<NoteHit>>> Host::search_notes(std::string query, std::int64_t count) {
  return in_time(loop_, index_thread_.run<std::vector<NoteHit>>(
                            [index = index_, query = std::move(query), count](
                                HelperThread::Abandoned) { return index->search(query, count); }));
}

}  // namespace easel
