#include "cli/terminal_run.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>
#include <algorithm>
#include <iostream>

#include "base/text.h"

namespace easel {
namespace {

constexpr Milliseconds poll_interval{100};

// The text may come from a web page or a model, so its control characters must not reach the
// terminal.
std::string harmless(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return is_control(c) && c != '\n' && c != '\t'; }, ' ');
  return text;
}

std::string progress_line(const Json& step) {
  std::string line =
      fmt::format("{} ({}) {}", text_member(step, step.contains("path") ? "path" : "key"),
                  text_member(step, "type"), text_member(step, "status"));
  if (step.at("status") == "succeeded")
    line += fmt::format(" in {} ms", integer_member(step, "duration_ms"));
  if (step.contains("handle")) line += ", leaving by " + text_member(step, "handle");
  if (step.contains("error")) line += ": " + text_member(step, "error");
  return harmless(line);
}

// The arguments of decide_approval, or null if the line is no answer.
Json read_answer(std::string_view line, bool is_editable) {
  const auto [first, rest] = split_once(trim(without_bom(line)), ' ');
  const std::string word = to_lower(first);
  if (is_editable && (word == "e" || word == "edit") && !trim(rest).empty())
    return {{"decision", "approve"}, {"text", trim(rest)}};
  if (!rest.empty()) return nullptr;
  if (word == "y" || word == "yes" || word == "approve") return {{"decision", "approve"}};
  if (word == "n" || word == "no" || word == "reject") return {{"decision", "reject"}};
  return nullptr;
}

void prompt(const Json& gate) {
  std::cerr << (flag_member(gate, "editable") ? "Approve? [y/n, or e and another text]\n"
                                              : "Approve? [y/n]\n");
}

bool is_open(const Json& status) {
  return status == "queued" || status == "running" || status == "waiting";
}

}  // namespace

Task<Result<>> TerminalRun::run(Json arguments) {
  const Json started = CO_TRY(co_await call_("start_run", std::move(arguments)));
  run_id_ = text_member(started, "id");
  for (const Json& issue : member(started, "issues"))
    std::cerr << "Warning: " << harmless(text_member(issue, "message")) << '\n';
  std::cerr << "Run " << run_id_ << '\n';

  Json run;
  bool has_cancelled = false;
  while (true) {
    run = CO_TRY(co_await show_progress());
    if (!is_open(run.at("status"))) break;
    if (is_interrupted_ && !has_cancelled) {
      has_cancelled = true;
      Json which = {{"runId", run_id_}};
      std::ignore = co_await call_("cancel_run", std::move(which));  // it may just have ended
      continue;
    }
    CO_TRY(co_await attend_to_gates());
    co_await sleep(loop_, poll_interval);
  }

  if (const Json& usage = member(run, "usage"); !usage.is_null()) {
    std::cerr << fmt::format("Tokens: {} in, {} out. Cost: ${:.4f}\n",
                             integer_member(usage, "inputTokens"),
                             integer_member(usage, "outputTokens"), usage.value("costUsd", 0.0));
  }
  if (run.at("status") != "succeeded")
    co_return fail("The run ended as {}. {}", text_member(run, "status"),
                   harmless(text_member(run, "error")));

  const Json& output = member(run, "output");
  const std::string text = output.is_string() ? plain_text(output) : to_pretty_text(output);
  std::cerr << "The run succeeded.\n";
  std::cout << (isatty(STDOUT_FILENO) != 0 ? harmless(text) : text)
            << (text.ends_with('\n') ? "" : "\n");
  co_return Result<>();
}

Task<Result<Json>> TerminalRun::show_progress() {
  for (std::size_t index = settled_steps_;;) {
    Json page = {{"runId", run_id_}, {"stepsOffset", index}};
    Json run = CO_TRY(co_await call_("get_run", std::move(page)));
    for (const Json& step : run.at("steps")) {
      const std::string& status = text_member(step, "status");
      if (shown_[index] != status) std::cerr << progress_line(step) << '\n';
      shown_[index] = status;
      if (index == settled_steps_ && !is_open(status)) shown_.erase(settled_steps_++);
      ++index;
    }
    if (std::cmp_greater_equal(index, integer_member(run, "stepCount"))) co_return run;
  }
}

Task<Result<>> TerminalRun::attend_to_gates() {
  Json filter = {{"runId", run_id_}};
  const Json gates = CO_TRY(co_await call_("list_approvals", std::move(filter))).at("items");
  // If the gate was settled elsewhere, drop what has been typed for it, so that it does not answer
  // the next gate.
  if (!asked_id_.empty() && (gates.empty() || gates.back().at("id") != asked_id_)) {
    asked_id_.clear();
    if (isatty(STDIN_FILENO) != 0) tcflush(STDIN_FILENO, TCIFLUSH);
  }
  if (gates.empty()) co_return Result<>();
  const Json& gate = gates.back();
  const bool is_new_gate = asked_id_.empty();
  asked_id_ = text_member(gate, "id");
  if (is_new_gate) {
    std::cerr << fmt::format("\n{} asks:\n{}\n", text_member(gate, "key"),
                             harmless(text_member(gate, "message")));
    prompt(gate);
  }

  const std::optional<std::string> line = typed_line();
  Json answer = line ? read_answer(*line, flag_member(gate, "editable")) : Json();
  if (line && answer.is_null()) prompt(gate);
  if (!line && has_input_ended_ && is_alone_)
    answer = {{"decision", "reject"}, {"comment", "The terminal's input ended with no answer."}};
  if (answer.is_null()) co_return Result<>();

  merge_members(answer, {{"approvalId", asked_id_}, {"via", "terminal"}});
  const Result<Json> decided = co_await call_("decide_approval", std::move(answer));
  if (!decided) std::cerr << decided.error().message << '\n';
  co_return Result<>();
}

// Never waits. It reads only while a gate is open, and no further than one line.
std::optional<std::string> TerminalRun::typed_line() {
  for (pollfd input{STDIN_FILENO, POLLIN}; !has_input_ended_ && poll(&input, 1, 0) > 0;) {
    char c = 0;
    has_input_ended_ = ::read(STDIN_FILENO, &c, 1) <= 0;
    if (c == '\n' || (has_input_ended_ && !typed_.empty())) return std::exchange(typed_, "");
    if (!has_input_ended_) typed_ += c;
  }
  return std::nullopt;
}

}  // namespace easel
