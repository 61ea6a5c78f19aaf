#include "model/routes/json_recording.h"

namespace easel {
namespace {

enum Place {
  parent,
  start_us,
  duration_us,
  input,
  output,
  is_cut,
  has_ended,
  is_mocked,
  key,
  type,
  name,
  path,
  canvas,
  branch,
  error
};

std::string value_at(const Json& place, const Json& stored) {
  return place == -1 ? "" : plain_text(stored.at("values").at(place.get<std::size_t>()));
}

StepRow row_of(const Json& span, const Json& stored, Timestamp started_at) {
  const auto text = [&](Place place) { return plain_text(span.at(place)); };
  const auto time = [&](Place place) {
    return std::chrono::microseconds(span.at(place).get<std::int64_t>());
  };
  const StepStatus ending = text(branch).empty() ? StepStatus::failed : StepStatus::succeeded;
  StepRow row{.path = text(path),
              .type = text(type),
              .canvas = text(canvas),
              .started_at = started_at + std::chrono::round<Milliseconds>(time(start_us)),
              .status = span.at(has_ended) == true ? ending : StepStatus::cancelled,
              .duration = time(duration_us),
              .result = value_at(span.at(output), stored),
              .handle = text(branch)};
  row.details = {.is_shortened = span.at(is_cut) == true, .error = text(error)};
  row.origin = {.key = text(key),
                .block_name = text(name),
                .input = value_at(span.at(input), stored),
                .is_mocked = span.at(is_mocked) == true};
  if (span.at(parent) != 0) row.origin->parent = span.at(parent).get<std::int64_t>() - 1;
  return row;
}

}  // namespace

Result<RecordingContent> read_json_recording(std::string_view stored, Timestamp started_at) {
  const Json json = TRY(parse_json(stored));
  const auto pairs = [&](const char* member) {
    return json.at(member).get<std::vector<NamedText>>();
  };
  RecordingContent content{.query = pairs("query"),
                           .params = pairs("params"),
                           .headers = pairs("headers"),
                           .body = value_at(json.at("body"), json),
                           .reply = value_at(json.at("reply"), json),
                           .error = text_member(json, "error")};
  for (const Json& span : json.at("spans")) {
    content.steps.push_back(row_of(span, json, started_at));
    content.steps.back().index = std::ssize(content.steps) - 1;
    content.step_starts.emplace_back(span.at(start_us).get<std::int64_t>());
  }
  for (const Json& child : member(json, "childRuns"))
    content.steps.at(integer_member(child, "parentSeq") - 1).add_details().child_run_id =
        text_member(child, "id");
  return content;
}

}  // namespace easel
