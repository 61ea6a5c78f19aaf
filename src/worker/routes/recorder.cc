#include "worker/routes/recorder.h"

#include <fmt/compile.h>

#include "base/net/header_value.h"
#include "base/net/url.h"
#include "base/text.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

std::string size_as_json(std::size_t bytes) {
  return to_text(fmt::format("({})", count_of(bytes, "byte")));
}

// `json` ends inside a list.
void start_item(std::string& json) {
  if (!json.ends_with('[')) json += ',';
}

// A recording is written as text: building it as a Json would cost more than the request itself.
void write_pairs(std::string& json, const char* member, std::span<const NamedText> pairs,
                 const Mask& mask) {
  json.append("\"").append(member).append("\":[");
  for (const auto& [name, value] : pairs) {
    start_item(json);
    json += '[';
    append_quoted(json, name);
    json += ',';
    append_quoted(json, mask.apply(value));
    json += ']';
  }
  json += "],";
}

std::int64_t in_microseconds(Clock::duration duration) {
  return std::chrono::round<std::chrono::microseconds>(duration).count();
}

std::string error_text(Run& run, const Error& error) {
  return shorten(run.mask().apply(error.with_cause()), limits::recorded_value_chars_max);
}

}  // namespace

void Recorder::note_request(Run& run) {
  const Exchange& exchange = run.exchange();
  const Mask& mask = run.mask();
  write_pairs(request_, "query", parse_query(exchange.request.query()), mask);
  write_pairs(request_, "params", exchange.path_params, mask);
  write_pairs(request_, "headers", exchange.request.headers.entries(), mask);
  request_.append("\"body\":").append(std::to_string(keep(run, exchange.body).place));
}

Task<Result<Next>> Recorder::around(const Step& step) {
  // An async custom block may outlive the reply, and so the recording.
  if (step.frame.is_detached) return perform(step);
  if (spans_.size() < limits::recording_spans_max) return record(step);
  is_truncated_ = true;
  return perform(step);
}

Task<Result<Next>> Recorder::perform(const Step& step) {
  return inner_ ? inner_->around(step) : step.execute();
}

Task<Result<Next>> Recorder::record(const Step& step) {
  const std::size_t index = spans_.size();
  step.ordinal = static_cast<StepNumber>(index + 1);
  const Excerpt input = keep_input(step);
  const bool is_on_other_canvas = step.frame.calls > 0 || !step.is_on_root_canvas();
  spans_.push_back({.parent = step.frame.parent != nullptr ? step.frame.parent->ordinal : 0,
                    .node = &step.node,
                    .path = shorten(step.path(), limits::recorded_path_chars_max),
                    .canvas_id = is_on_other_canvas ? step.frame.plan.id : "",
                    .start = Clock::now(),
                    .input = input});

  Result<Next> next = co_await perform(step);
  spans_[index].end = Clock::now();
  spans_[index].is_mocked = step.is_mocked;
  if (next) {
    spans_[index].handle = next->handle;
    spans_[index].output = keep(step.run, next->output);
    last_output_.emplace(next->output, spans_[index].output);
  } else {
    const bool has_room = kept_bytes_ < limits::recording_bytes_max;
    spans_[index].error = has_room ? error_text(step.run, next.error()) : "…";
    kept_bytes_ += spans_[index].error.size();
  }
  co_return next;
}

void Recorder::on_log(log::Level level, const std::string& text) {
  if (inner_) inner_->on_log(level, text);
}

void Recorder::on_run_started(const Step& step, const std::string& run_id) {
  if (step.ordinal != 0) child_runs_.push_back({{"id", run_id}, {"parentSeq", step.ordinal}});
}

// A step's input is mostly the last block's output. If no script has run since, that excerpt is
// reused.
Recorder::Excerpt Recorder::keep_input(const Step& step) {
  const auto last = std::exchange(last_output_, std::nullopt);
  const bool follows_at_once = last && step.frame.depth == 0 && last->first.is_copy_of(step.input);
  return follows_at_once ? last->second : keep(step.run, step.input);
}

Recorder::Excerpt Recorder::keep(Run& run, const Value& value) {
  if (value.is_undefined()) return {};
  if (kept_bytes_ >= limits::recording_bytes_max) {
    is_truncated_ = true;
    return {.is_cut = true};
  }
  return keep_json(run, run.realm()
                            .start_of_json(value, limits::recorded_value_chars_max)
                            .value_or("\"(not JSON)\""));
}

Recorder::Excerpt Recorder::keep_json(Run& run, std::string_view json) {
  const Mask& mask = run.mask();
  const bool is_cut = first_characters(json, limits::recorded_value_chars_max) != json;
  std::string text = is_cut ? mask.apply(shorten(json, limits::recorded_value_chars_max))
                            : mask.apply_to_json(json);
  is_truncated_ = is_truncated_ || is_cut;
  kept_bytes_ += text.size();
  if (values_.empty() || values_.back() != text) values_.push_back(std::move(text));
  return {static_cast<int>(values_.size()) - 1, is_cut};
}

Recorder::Excerpt Recorder::keep_reply(Run& run, const HttpResponse& response) {
  if (response.body.empty()) return {};
  const std::string type = HeaderValue(response.headers.get("Content-Type")).main;
  if (is_json_type(type)) return keep_json(run, response.body);
  return keep_json(
      run, is_text_type(type) ? to_text(response.body) : size_as_json(response.body.size()));
}

void Recorder::write_span(std::string& json, const Span& span, Instant run_end) const {
  fmt::format_to(std::back_inserter(json), FMT_COMPILE("[{},{},{},{},{},{},{},{}"), span.parent,
                 in_microseconds(span.start - start_),
                 in_microseconds(span.end.value_or(run_end) - span.start), span.input.place,
                 span.output.place, span.input.is_cut || span.output.is_cut, span.end.has_value(),
                 span.is_mocked);
  const std::string_view branch = span.handle ? name_of(*span.handle) : "";
  for (const std::string_view text :
       std::initializer_list<std::string_view>{span.node->key, span.node->type, span.node->name,
                                               span.path, span.canvas_id, branch, span.error}) {
    json += ',';
    append_quoted(json, text);
  }
  json += ']';
}

RecordedRequest Recorder::finish(Run& run, const HttpResponse& response,
                                 const std::optional<Error>& error) {
  const Instant end = Clock::now();
  std::string content = "{" + request_;
  content.append(",\"reply\":").append(std::to_string(keep_reply(run, response).place));
  if (error) {
    content += ",\"error\":";
    append_quoted(content, error_text(run, *error));
  }
  if (!child_runs_.empty()) content.append(",\"childRuns\":").append(to_text(child_runs_));
  content += ",\"values\":[";
  for (const std::string& value : values_) {
    start_item(content);
    append_quoted(content, value);
  }
  content += "],\"spans\":[";
  for (const Span& span : spans_) {
    start_item(content);
    write_span(content, span, end);
  }
  content += "]}";

  const HttpRequest& request = run.exchange().request;
  return {{.id = run.id(),
           .route_id = run.plan().id,
           .method = request.method,
           .path = shorten(run.mask().apply(request.path()), limits::recorded_path_chars_max),
           .status = response.status,
           .started_at = started_at_,
           .duration = std::chrono::microseconds(in_microseconds(end - start_)),
           .span_count = std::ssize(spans_),
           .is_truncated = is_truncated_},
          std::move(content)};
}

}  // namespace easel
