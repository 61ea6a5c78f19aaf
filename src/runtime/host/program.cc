#include "runtime/host/program.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/charset.h"
#include "base/files.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/net/waiting.h"
#include "base/process.h"
#include "base/text.h"
#include "runtime/host/reaper.h"

namespace easel {
namespace {

// One of the reaper's descriptors, which this process reads to its end.
struct Pipe {
  Result<> open() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return fail_with_errno("Cannot start a program");
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
    fcntl(ours.get(), F_SETFL, O_NONBLOCK);
    return {};
  }

  Descriptor ours;
  Descriptor theirs;
  std::string text;
};

// Sets `overflowed` and stops once the text is too long.
Task<> collect(EventLoop& loop, Pipe& pipe, Event& overflowed) {
  pipe.theirs = Descriptor();
  Watch watch(loop, pipe.ours.get());
  std::string chunk(64 * limits::kib, '\0');
  while (pipe.text.size() <= limits::child_output_bytes_max) {
    co_await watch.until(Watch::For::reading);
    const ssize_t count = read(pipe.ours.get(), chunk.data(), chunk.size());
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) co_return;
    pipe.text.append(chunk, 0, std::max<ssize_t>(count, 0));
  }
  overflowed.set();
}

Result<Descriptor> file_in_memory(std::string_view content) {
  Descriptor file(memfd_create("easel", MFD_CLOEXEC));
  if (write_all(file, content) && lseek(file.get(), 0, SEEK_SET) == 0) return file;
  return fail_with_errno("Cannot start a program");
}

Result<std::string> write_order(const Program& program) {
  std::vector<std::string> variables;
  variables.reserve(program.environment.size());
  for (const auto& [name, value] : program.environment)
    variables.push_back(fmt::format("{}={}", name, value));
  const auto has_nul = [](const std::string& text) { return text.contains('\0'); };
  if (std::ranges::any_of(variables, has_nul) || std::ranges::any_of(program.command, has_nul))
    return fail("a command or a variable holds a NUL character");
  return to_text({{"command", program.command},
                  {"environment", variables},
                  {"folder", program.folder.string()}});
}

}  // namespace

Failure ProgramEnd::failure(std::string_view name, std::string_view said) const {
  const std::string_view end = last_characters(trim(said), 2000);
  return fail("{} {}{}{}", name, how, end.empty() ? "" : ": ", end);
}

Task<Result<ProgramEnd>> run_program(EventLoop& loop, Program program) {
  const Descriptor input = CO_TRY(file_in_memory(program.input));
  const Descriptor order = CO_TRY(file_in_memory(CO_TRY(write_order(program))));
  std::array<Pipe, 3> pipes;
  auto& [output, error_output, report] = pipes;
  for (Pipe& pipe : pipes) CO_TRY(pipe.open());
  CO_TRY(start_self(reaper_command, 0,
                    {input.get(), output.theirs.get(), error_output.theirs.get(), order.get(),
                     report.theirs.get()}));

  Event ended(loop);
  TaskGroup reading;
  for (Pipe& pipe : pipes) reading.spawn(collect(loop, pipe, ended));
  reading.on_empty = [&ended] { ended.set(); };
  const std::string& name = program.command.front();
  if (!co_await wait_until(loop, ended, Clock::now() + program.timeout)) {
    co_return with_unknown_outcome(
        fail("{} timed out after {} s. Raise the block's timeout if it needs longer.", name,
             in_milliseconds(program.timeout) / 1000));
  }
  if (std::max(output.text.size(), error_output.text.size()) > limits::child_output_bytes_max) {
    co_return with_unknown_outcome(fail("{} wrote more than {} MB (child_output_bytes_max)", name,
                                        limits::child_output_bytes_max / limits::mib));
  }

  const Json outcome = parse_json(report.text).value_or(Json{{"how", "was killed"}});
  if (outcome.contains("error"))
    co_return fail(flag_member(outcome, "isMissing") ? ErrorCode::not_found : ErrorCode::failed,
                   "{}", text_member(outcome, "error"));
  co_return ProgramEnd{text_member(outcome, "how"),
                       CO_TRY(decode_text(output.text, "", BadBytes::replace)),
                       CO_TRY(decode_text(error_output.text, "", BadBytes::replace))};
}

}  // namespace easel
