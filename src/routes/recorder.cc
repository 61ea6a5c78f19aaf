#include "routes/recorder.h"

#include "base/text.h"
#include "engine/runtime.h"
#include "net/header_value.h"
#include "net/url.h"

namespace easel {
namespace {

std::string size_as_json(std::size_t bytes) {
  return to_text(fmt::format("({})", count_of(bytes, "byte")));
}

Json to_object(const std::vector<NamedText>& pairs) {
  Json object = Json::object();
  for (const auto& [name, value] : pairs) {
    Json& entry = object[name];
    if (entry.is_string()) entry = Json::array({entry});
    if (entry.is_array()) entry.push_back(value);
    if (entry.is_null()) entry = value;
  }
  return object;
}

// A recording is written as text: building it as a Json cost more than the request itself.
void write_text(std::string& json, const char* name, std::string_view text) {
  json.append(",\"").append(name).append("\":");
  append_quoted(json, text);
}

void write_text_or_null(std::string& json, const char* name, std::string_view text) {
  if (text.empty()) {
    json.append(",\"").append(name).append("\":null");
  } else {
    write_text(json, name, text);
  }
}

std::string error_text(Run& run, const Error& error) {
  return shorten(run.runtime().mask().apply(error.with_cause()), limits::recorded_value_chars_max);
}

}  // namespace

void Recorder::note_request(Run& run) {
  const Exchange& exchange = run.exchange();
  Json request;
  request["query"] = to_object(parse_query(exchange.request.query()));
  request["params"] = to_object(exchange.path_params);
  request["headers"] = exchange.request.headers.to_object();
  run.runtime().mask().apply_inside(request);
  request_ = to_text(request);
  request_.pop_back();
  keep(run, exchange.body).write(request_, "body");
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
  Excerpt input = keep(step.run, step.input);
  spans_.push_back({.parent = step.frame.parent != nullptr ? step.frame.parent->ordinal : 0,
                    .node = &step.node,
                    .path = shorten(step.path(), limits::recorded_path_chars_max),
                    .canvas_id = step.frame.calls > 0 || &step.frame.plan != &step.run.plan()
                                     ? step.frame.plan.id
                                     : "",
                    .start = Clock::now(),
                    .input = std::move(input)});

  Result<Next> next = co_await perform(step);
  spans_[index].end = Clock::now();
  spans_[index].is_mocked = step.is_mocked;
  if (next) {
    spans_[index].handle = next->handle;
    spans_[index].output = keep(step.run, next->output);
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
  const Mask& mask = run.runtime().mask();
  const std::string start = shorten(json, limits::recorded_value_chars_max);
  const bool is_cut = start != json;
  Excerpt excerpt{is_cut ? mask.apply(start) : mask.apply_to_json(json), is_cut};
  kept_bytes_ += excerpt.json.size();
  is_truncated_ = is_truncated_ || is_cut;
  return excerpt;
}

Recorder::Excerpt Recorder::keep_reply(Run& run, const HttpResponse& response) {
  if (response.body.empty()) return {};
  const std::string type = HeaderValue(response.headers.get("Content-Type")).main;
  if (is_json_type(type)) return keep_json(run, response.body);
  return keep_json(
      run, is_text_type(type) ? to_text(response.body) : size_as_json(response.body.size()));
}

void Recorder::Excerpt::write(std::string& out, const char* name) const {
  if (!json.empty()) write_text(out, name, json);
}

void Recorder::write_span(std::string& json, StepNumber number, Instant run_end) const {
  const Span& span = spans_[number - 1];
  const Instant end = span.end.value_or(run_end);
  const auto time_of = [&](Instant instant) {
    return to_iso(started_at_ + std::chrono::round<Milliseconds>(instant - start_));
  };
  const char* ending = span.handle ? "success" : "failure";
  fmt::format_to(std::back_inserter(json),
                 R"({{"seq":{},"parentSeq":{},"durationMs":{},"truncated":{})", number,
                 span.parent == 0 ? "null" : std::to_string(span.parent),
                 in_milliseconds(end - span.start), span.input.is_cut || span.output.is_cut);
  write_text(json, "blockKey", span.node->key);
  write_text(json, "blockType", span.node->type);
  write_text(json, "blockName", span.node->name);
  write_text(json, "path", span.path);
  write_text(json, "startedAt", time_of(span.start));
  write_text(json, "endedAt", time_of(end));
  write_text(json, "outcome", span.end ? ending : "cancelled");
  write_text_or_null(json, "branch", span.handle ? name_of(*span.handle) : "");
  write_text_or_null(json, "error", span.error);
  if (!span.canvas_id.empty()) write_text(json, "canvas", span.canvas_id);
  if (span.is_mocked) json += R"(,"mocked":true)";
  span.input.write(json, "input");
  span.output.write(json, "output");
  json += '}';
}

Json Recorder::finish(Run& run, const HttpResponse& response, const std::optional<Error>& error) {
  const Instant end = Clock::now();
  std::string content = fmt::format(R"({{"metadata":{{"request":{}}},"response":{{)", request_);
  if (const Excerpt body = keep_reply(run, response); !body.json.empty())
    append_quoted(content += R"("body":)", body.json);
  content += '}';
  if (error) write_text(content, "error", error_text(run, *error));
  content += R"(},"spans":[)";
  for (StepNumber number = 1; number <= spans_.size(); ++number)
    write_span(content += number == 1 ? "" : ",", number, end);
  content += fmt::format(R"(],"childRuns":{}}})", to_text(child_runs_));

  const HttpRequest& request = run.exchange().request;
  Json recording = Json::object();
  recording.get_ref<Json::object_t&>().reserve(16);  // it would copy its members as it grows
  recording["id"] = run.id();
  recording["routeId"] = run.plan().id;
  recording["startedAt"] = to_number(started_at_);
  recording["durationUs"] = std::chrono::round<std::chrono::microseconds>(end - start_).count();
  recording["status"] = response.status;
  recording["spanCount"] = spans_.size();
  recording["isTruncated"] = is_truncated_;
  recording["method"] = request.method;
  recording["path"] =
      shorten(run.runtime().mask().apply(request.path()), limits::recorded_path_chars_max);
  recording["content"] = std::move(content);
  return recording;
}

}  // namespace easel
