#pragma once

// What the blocks that change a table share.

#include <set>

#include "runtime/blocks/db/db_access.h"
#include "runtime/blocks/db/db_conditions.h"
#include "runtime/connectors/sql/writes.h"
#include "runtime/engine/block_type.h"

namespace easel {

struct WriteData {
  Expr value;
  // A caller's data must not turn into a counter, so `{op: "inc"}` counts only where the canvas
  // spells it out: in these columns, or in any if one script makes the whole row.
  std::set<std::string> counter_columns;
  bool has_counter_script = false;
  // Those that the canvas names itself, and may fill with whatever it likes.
  std::set<std::string> named_columns;
};

// Each block declares the fields that it has.
struct WriteConfig {
  Expr connection;
  Expr table;
  WriteData data;
  bool uses_input = false;
  std::optional<OnConflict> on_conflict;
  DbConditions conditions;
  bool allows_all_rows = false;
};

enum class WriteFields { data, on_conflict, conditions };

// connection and tableName, and then each of the groups.
std::vector<BoundField<WriteConfig>> write_fields(std::initializer_list<WriteFields> groups);
void check_write(const BlockCheck& checked);

Task<Result<Value>> compute_payload(const Step& step, const WriteConfig& config);
// Leaves out the columns that are undefined.
Result<Record> to_record(const Step& step, const WriteConfig& config, const Value& object);
// Fails if no condition is left, unless the block allows all rows.
Task<Result<Filters>> compute_target(const Step& step, const WriteConfig& config);
// `{count, affected}`
Result<Value> affected(const Step& step, const Rows& rows);

}  // namespace easel
