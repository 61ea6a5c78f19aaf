#include "runtime/blocks/db/sql_control.h"

#include <re2/re2.h>

#include "base/text.h"

namespace easel {

SqlControl::SqlControl(const std::string& sql) {
  static const RE2 inert(R"((?s)\$\w*\$.*\$\w*\$|'[^']*'|--[^\n]*|/\*.*?\*/)");
  // Such a body has statements of its own, and an END that commits nothing.
  static const RE2 body(
      R"((?s)\b(create\s+(temp\w*\s+)?trigger\b[^;]*?\bbegin|begin\s+atomic)\b.*?;\s*end\b)");
  static const RE2 beginning(R"((^|;)\s*(begin|start\s+transaction)\b)");
  static const RE2 committing(
      R"((^|;)\s*(commit|end)(\s+(work|transaction))?(\s+and\s+no\s+chain)?\s*(;|$))");
  static const RE2 undoing(
      R"((^|;)\s*(rollback|abort)(\s+(work|transaction))?(\s+and\s+no\s+chain)?\s*(;|$))");
  static const RE2 chaining(R"((^|;)\s*(commit|end|rollback|abort)(\s+\w+)?\s+and\s+chain\b)");
  static const RE2 going_on(R"((^|;)\s*(commit|end)\b[^;]*;\s*\S)");
  static const RE2 several(R"(;\s*\S)");
  static const RE2 settings(
      R"((\s*((set|reset)\s|select\s+(set_config|pg_advisory_(un)?lock\w*)\s*\()[^;]*;?)+\s*)");
  static const RE2 writing(
      R"((^|;)\s*(insert|update|delete|merge|truncate|call|do|notify)\b|\b(pg_notify|nextval|setval)\s*\()");
  static const RE2 saving(R"(\s*savepoint\s+([^\s;]+)\s*;?\s*)");
  static const RE2 releasing(R"(\s*release\s+(?:savepoint\s+)?([^\s;]+)\s*;?\s*)");

  std::string words = to_lower(sql);
  RE2::GlobalReplace(&words, inert, " ");
  RE2::GlobalReplace(&words, body, " body ");
  begins = RE2::PartialMatch(words, beginning);
  commits = RE2::PartialMatch(words, committing);
  rolls_back = RE2::PartialMatch(words, undoing);
  chains = RE2::PartialMatch(words, chaining);
  goes_on_after_commit = RE2::PartialMatch(words, going_on);
  is_one_statement = !RE2::PartialMatch(words, several);
  changes_session = RE2::FullMatch(words, settings);
  looks_like_a_write = RE2::PartialMatch(words, writing);
  RE2::FullMatch(words, saving, &new_savepoint);
  RE2::FullMatch(words, releasing, &released_savepoint);
}

}  // namespace easel
