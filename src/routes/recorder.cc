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

std::string error_text(Run& run, const Error& error) {
  return shorten(run.runtime().mask().apply(error.with_cause()), limits::recorded_value_chars_max);
}

}  // namespace

void Recorder::note_request(Run& run) {
  const Exchange& exchange = run.exchange();
  request_ = {{"query", to_object(parse_query(exchange.request.query()))},
              {"params", to_object(exchange.path_params)},
              {"headers", exchange.request.headers.to_object()}};
  run.runtime().mask().apply_inside(request_);
  keep(run, exchange.body).add_to(request_, "body");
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

void Recorder::Excerpt::add_to(Json& object, const char* name) const {
  if (!json.empty()) object[name] = json;
}

Json Recorder::encode_span(StepNumber number, Instant run_end) const {
  const Span& span = spans_[number - 1];
  const Instant end = span.end.value_or(run_end);
  const auto time_of = [&](Instant instant) {
    return to_iso(started_at_ + std::chrono::round<Milliseconds>(instant - start_));
  };
  const char* ending = span.handle ? "success" : "failure";
  Json json = {{"seq", number},
               {"parentSeq", span.parent == 0 ? Json() : Json(span.parent)},
               {"blockKey", span.node->key},
               {"blockType", span.node->type},
               {"blockName", span.node->name},
               {"path", span.path},
               {"startedAt", time_of(span.start)},
               {"endedAt", time_of(end)},
               {"durationMs", in_milliseconds(end - span.start)},
               {"outcome", span.end ? ending : "cancelled"},
               {"branch", span.handle ? Json(name_of(*span.handle)) : Json()},
               {"error", span.error.empty() ? Json() : Json(span.error)},
               {"truncated", span.input.is_cut || span.output.is_cut}};
  if (!span.canvas_id.empty()) json["canvas"] = span.canvas_id;
  if (span.is_mocked) json["mocked"] = true;
  span.input.add_to(json, "input");
  span.output.add_to(json, "output");
  return json;
}

Json Recorder::finish(Run& run, const HttpResponse& response, const std::optional<Error>& error) {
  const Instant end = Clock::now();
  Json metadata = {{"request", request_}, {"response", Json::object()}};
  keep_reply(run, response).add_to(metadata["response"], "body");
  if (error) metadata["error"] = error_text(run, *error);

  Json spans = Json::array();
  for (StepNumber number = 1; number <= spans_.size(); ++number)
    spans.push_back(encode_span(number, end));
  const Json content = {
      {"metadata", std::move(metadata)}, {"spans", std::move(spans)}, {"childRuns", child_runs_}};

  const HttpRequest& request = run.exchange().request;
  return {{"id", run.id()},
          {"routeId", run.plan().id},
          {"startedAt", to_number(started_at_)},
          {"durationUs", std::chrono::round<std::chrono::microseconds>(end - start_).count()},
          {"status", response.status},
          {"spanCount", spans_.size()},
          {"isTruncated", is_truncated_},
          {"method", request.method},
          {"path",
           shorten(run.runtime().mask().apply(request.path()), limits::recorded_path_chars_max)},
          {"content", to_text(content)}};
}

}  // namespace easel
