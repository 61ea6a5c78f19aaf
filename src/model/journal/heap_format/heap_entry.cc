#include "model/journal/heap_format/heap_entry.h"

#include <array>

#include "base/text.h"

namespace easel {
namespace {

constexpr std::array<std::string_view, 6> type_names = {"start", "intent", "changes",
                                                        "part",  "end",    "restart"};

// The error codes that blocks and schedulers tell apart, and that the journal therefore keeps.
constexpr std::array<std::pair<ErrorCode, std::string_view>, 5> code_names = {
    {{ErrorCode::timeout, "timeout"},
     {ErrorCode::rollback, "rollback"},
     {ErrorCode::denied, "denied"},
     {ErrorCode::in_doubt, "in_doubt"},
     {ErrorCode::exhausted, "exhausted"}}};

}  // namespace

std::vector<HeapEntry> unpack_heap_entries(std::string_view batch) {
  Json list = Json::from_msgpack(batch);
  const auto text = [&](std::size_t index) {
    return std::move(list.at(index).get_ref<std::string&>());
  };
  std::vector<HeapEntry> entries;
  entries.reserve(list.size() / 5);
  for (std::size_t i = 0; i < list.size(); i += 5) {
    entries.push_back({parse_enum<HeapEntry::Type>(type_names, text(i)).value(),
                       list.at(i + 1).get<std::uint32_t>(), std::move(list.at(i + 2)), text(i + 3),
                       text(i + 4)});
  }
  return entries;
}

Error decode_failure(const Json& json) {
  Error error{.message = text_member(json, "message"),
              .cause = text_member(json, "cause"),
              .stack = text_member(json, "stack"),
              .retry_after = text_member(json, "retryAfter"),
              .kind = json.contains("kind") ? text_member(json, "kind") : "Error"};
  for (const auto& [code, name] : code_names) {
    if (name == text_member(json, "code")) error.code = code;
  }
  if (json.contains("origin")) {
    const auto texts = json.at("origin").get<std::vector<std::string>>();
    error.origin = {texts.at(0), texts.at(1), texts.at(2), texts.at(3), texts.at(4)};
  }
  return error;
}

}  // namespace easel
