#include "runtime/connectors/connector.h"

#include "base/text.h"

namespace easel {

std::int64_t number_setting(const Json& settings, std::string_view name, std::int64_t fallback) {
  const auto number = parse_number(trim(plain_text(member(settings, name))));
  return number ? static_cast<std::int64_t>(*number) : fallback;
}

}  // namespace easel
