#include "model/journal/step_row.h"

#include <array>

namespace easel {

std::string_view name_of(StepStatus status) {
  static constexpr auto names =
      std::to_array<std::string_view>({"running", "succeeded", "failed", "failed", "succeeded",
                                       "denied", "cancelled", "skipped", "in_doubt"});
  return names.at(std::to_underlying(status));
}

void add_usage(Json& total, const Json& usage) {
  if (usage.is_null()) return;
  for (const char* name : {"inputTokens", "outputTokens"})
    total[name] = integer_member(total, name) + integer_member(usage, name);
  if (usage.contains("costUsd"))
    total["costUsd"] = total.value("costUsd", 0.0) + usage.value("costUsd", 0.0);
}

}  // namespace easel
