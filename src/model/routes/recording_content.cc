#include "model/routes/recording_content.h"

#include "base/net/http_message.h"
#include "model/routes/credentials.h"

namespace easel {
namespace {

struct StoredSpan {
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

  const Json& operator[](Place place) const { return list.at(place); }
  Json text_or_null(Place place) const { return (*this)[place] == "" ? Json() : (*this)[place]; }
  std::chrono::microseconds time(Place place) const {
    return std::chrono::microseconds((*this)[place].get<std::int64_t>());
  }

  const Json& list;
};

// A name that is repeated gets a list.
Json to_object(const Json& pairs) {
  Json object = Json::object();
  for (const auto& [name, value] : pairs.get<std::vector<NamedText>>()) {
    Json& entry = object[name];
    if (entry.is_string()) entry = Json::array({entry});
    if (entry.is_array()) entry.push_back(value);
    if (entry.is_null()) entry = value;
  }
  return object;
}

void add_value(Json& holder, const char* name, const Json& place, const Json& values) {
  if (place != -1) holder[name] = values.at(place.get<std::size_t>());
}

Json expand_span(StoredSpan span, std::size_t number, Timestamp started_at, const Json& values) {
  using enum StoredSpan::Place;
  const auto time_of = [&](std::chrono::microseconds offset) {
    return to_iso(started_at + std::chrono::round<Milliseconds>(offset));
  };
  const char* ending = span[branch] == "" ? "failure" : "success";
  Json shown = {{"seq", number},
                {"parentSeq", span[parent] == 0 ? Json() : span[parent]},
                {"durationMs", in_milliseconds(span.time(duration_us))},
                {"truncated", span[is_cut]},
                {"blockKey", span[key]},
                {"blockType", span[type]},
                {"blockName", span[name]},
                {"path", span[path]},
                {"startedAt", time_of(span.time(start_us))},
                {"endedAt", time_of(span.time(start_us) + span.time(duration_us))},
                {"outcome", span[has_ended] == true ? ending : "cancelled"},
                {"branch", span.text_or_null(branch)},
                {"error", span.text_or_null(error)}};
  if (span[canvas] != "") shown["canvas"] = span[canvas];
  if (span[is_mocked] == true) shown["mocked"] = true;
  add_value(shown, "input", span[input], values);
  add_value(shown, "output", span[output], values);
  return shown;
}

Json expand(const Json& stored, Timestamp started_at) {
  const Json& values = stored.at("values");

  Json request = {
      {"query", to_object(stored.at("query"))},
      {"params", to_object(stored.at("params"))},
      {"headers", Headers(stored.at("headers").get<std::vector<NamedText>>()).to_object()}};
  add_value(request, "body", stored.at("body"), values);
  Json metadata = {{"request", std::move(request)}, {"response", Json::object()}};
  add_value(metadata["response"], "body", stored.at("reply"), values);
  if (stored.contains("error")) metadata["error"] = stored.at("error");

  Json spans = Json::array();
  for (const Json& span : stored.at("spans"))
    spans.push_back(expand_span({span}, spans.size() + 1, started_at, values));
  return Json{{"metadata", std::move(metadata)},
              {"spans", std::move(spans)},
              {"childRuns", stored.value("childRuns", Json::array())}};
}

}  // namespace

Result<Json> expand_recording(std::string_view content, Timestamp started_at) {
  Json recording = expand(TRY(parse_json(content)), started_at);
  std::vector<Json*> values = {&recording.at("metadata")};
  for (Json& span : recording.at("spans")) {
    for (const char* name : {"input", "output", "error"}) {
      if (span.contains(name)) values.push_back(&span[name]);
    }
  }
  hide_credentials(values);
  return recording;
}

}  // namespace easel
