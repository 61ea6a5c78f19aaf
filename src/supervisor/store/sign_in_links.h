#pragma once

#include <optional>
#include <string>

#include "supervisor/store/table.h"

namespace easel {

// Links that hand a token to a browser, once. Only a link's code opens its token, and the store
// does not hold that.
class SignInLinks : public Table {
 public:
  using Table::Table;

  // The link's path. Its code is in the fragment, which reaches no proxy's log.
  std::string issue(const std::string& token, Timestamp now = wall_time());
  std::optional<std::string> redeem(std::string_view code, Timestamp now = wall_time());
  // It may have expired.
  bool has(std::string_view code);
};

}  // namespace easel
