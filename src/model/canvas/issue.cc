#include "model/canvas/issue.h"

namespace easel {

std::vector<std::string> Issues::error_messages() const {
  std::vector<std::string> messages;
  for (const Issue& issue : all_) {
    if (issue.severity == Severity::error) messages.push_back(issue.message);
  }
  return messages;
}

Json Issues::to_list() const {
  Json list = Json::array();
  for (const Issue& issue : all_) {
    list.push_back({{"severity", issue.severity == Severity::error ? "error" : "warning"},
                    {"message", issue.message},
                    {"block", issue.block}});
  }
  return list;
}

}  // namespace easel
