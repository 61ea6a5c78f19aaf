#include "runtime/engine/run.h"

#include "base/id.h"
#include "runtime/engine/journal.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

// with_deadline() needs a task that has a result.
Task<bool> finish_background_work(Run& run) {
  co_await run.until_idle();
  co_return true;
}

}  // namespace

Run::Run(Runtime& runtime, RunSetup setup)
    : runtime_(runtime), setup_(std::move(setup)), number_(runtime.add_run(*this)) {
  const Instant now = Clock::now();
  turn_end_ = now + limits::run_turn_max;
  deadline_ = now + setup_.timeout;
}

Run::~Run() { runtime_.remove_run(*this); }

EventLoop& Run::loop() const { return runtime_.loop(); }

const std::string& Run::id() {
  if (setup_.id.empty()) setup_.id = new_id();
  return setup_.id;
}

void Run::set_journal(Journal& journal) { observer_ = journal_ = &journal; }

Result<Value> Run::scope() {
  if (scope_.is_undefined()) scope_ = TRY(realm().make_scope(number_));
  return scope_;
}

Result<Value> Run::variable(const std::string& name) { return realm().get_own(TRY(scope()), name); }

Result<> Run::set_variable(const std::string& name, const Value& value) {
  return realm().set(TRY(scope()), name, value);
}

Result<> Run::save_output(const std::string& name, const Value& value) {
  const Value outputs = TRY(variable("outputs"));
  if (outputs.is_object()) return realm().set(outputs, name, value);
  const Value first = TRY(realm().make_object({{name, value}}));
  return set_variable("outputs", first);
}

Task<Result<OutboundReply>> Run::send(OutboundRequest request, StepNumber step) {
  return send(std::move(request), step, runtime_.http());
}

Task<Result<OutboundReply>> Run::send(OutboundRequest request, StepNumber step,
                                      HttpClient& client) {
  if (library().mock_request) {
    if (auto mocked = library().mock_request(request)) co_return std::move(*mocked);
  }
  if (!is_safe_method(request.method)) CO_TRY(co_await before_effect(step));
  co_return co_await client.send(std::move(request));
}

Task<Result<>> Run::before_effect(StepNumber step) {
  return journal_ == nullptr ? ready(Result<>()) : journal_->before_effect(step);
}

const Mask& Run::mask() const { return runtime_.mask_of(library().project_id); }

void Run::log(log::Level level, const std::string& text) {
  const std::string line = shorten(mask().apply(text), limits::log_line_chars_max);
  log::write(level, fmt::format("{}: {}", plan().title, line));
  if (observer() != nullptr) observer()->on_log(level, line);
}

Task<Result<>> Run::wait_for_turn() {
  if (Clock::now() >= deadline_) co_return run_timed_out();
  if (!turns_awaited_) turns_awaited_ = std::make_shared<bool>();
  const std::shared_ptr<bool> waiting = turns_awaited_;
  co_await yield(loop());
  turn_end_ = Clock::now() + limits::run_turn_max;
  co_return Result<>();
}

Result<> Run::detach(Task<> task) {
  if (detached_.size() >= limits::run_async_blocks_max) {
    return fail("A run may have {} async blocks going at once (run_async_blocks_max)",
                limits::run_async_blocks_max);
  }
  detached_.spawn(std::move(task));
  return {};
}

Task<> Run::until_idle() {
  // This loops, since detached tasks and scripts' operations can each start the other.
  while (is_busy()) {
    co_await until_empty(loop(), detached_);
    co_await scripts_.until_idle();
  }
}

Task<bool> Run::becomes_idle_by(Instant deadline) {
  co_return (co_await with_deadline(loop(), deadline, finish_background_work(*this))).has_value();
}

}  // namespace easel
