#include "model/canvas/issue.h"

#include "base/error_json.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {

std::string Place::text() const {
  std::string text = field.empty() ? block : block + "." + field;
  return line == 0 ? text : fmt::format("{} line {}", text, line);
}

Problem Issue::problem() const {
  std::string_view reason = message;
  for (const std::string& start : {place.text(), Place(place.block, place.field).text()}) {
    if (reason.starts_with(start + ": ") || reason.starts_with(start + " ")) {
      reason = trim(reason.substr(start.size() + 1));
      break;
    }
  }
  // As in "if_1.failure is not connected", where what follows the key is a handle.
  if (place.field.empty() && reason.starts_with(place.block + "."))
    reason.remove_prefix(place.block.size() + 1);
  return {place.field, std::string(reason), place.block, place.line};
}

void Issues::add(Severity severity, Place place, fmt::string_view format, fmt::format_args args) {
  all_.push_back({severity, std::move(place), fmt::vformat(format, args)});
}

std::vector<std::string> Issues::error_messages() const {
  std::vector<std::string> messages;
  for (const Issue& issue : all_) {
    if (issue.severity == Severity::error) messages.push_back(issue.message);
  }
  return messages;
}

Failure Issues::refusal(std::string_view opening) const {
  Failure failure =
      invalid("{}{}", opening, shorten(join(error_messages(), "\n"), limits::error_chars_max));
  for (const Issue& issue : all_) {
    if (issue.severity == Severity::error) failure.error().problems.push_back(issue.problem());
  }
  return failure;
}

Json Issues::to_list() const {
  Json list = Json::array();
  for (const Issue& issue : all_) {
    Json& entry = list.emplace_back(
        Json{{"severity", issue.severity == Severity::error ? "error" : "warning"},
             {"message", issue.message}});
    merge_members(entry, describe(issue.problem()));
    entry.erase("reason");  // an agent has it in the message, and pays for each word
  }
  return list;
}

}  // namespace easel
