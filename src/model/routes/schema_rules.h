#pragma once

#include <memory>

#include "base/json.h"

namespace re2 {
class RE2;
}

namespace easel {

// One rule of a schema's node, such as minLength.
struct SchemaRule {
  // What the rules look at.
  struct Subject {
    double amount = 0;  // a number, or the length of a text, a list or a file
    std::string text;   // a text, a file's media type, or an enum's value as JSON
  };

  static std::vector<std::string> all_names();
  static Result<SchemaRule> parse(std::string_view data_type, const Json& definition);

  bool accepts(const Subject& subject) const;

  std::string name;
  Json value;  // a number, a text or a list, whichever the rule takes
  std::string message;
  std::shared_ptr<const re2::RE2> pattern;
};

}  // namespace easel
