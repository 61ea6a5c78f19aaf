#pragma once

// What the blocks that read a table share.

#include "runtime/blocks/db/db_access.h"
#include "runtime/blocks/db/db_conditions.h"
#include "runtime/connectors/sql/reads.h"
#include "runtime/engine/block_type.h"

namespace easel {

struct DbJoin {
  std::string type;
  std::string table;
  std::string alias;
  DbConditions on;
};

struct DbSort {
  Expr attribute;
  bool is_descending = false;
};

// Each block declares the fields that it has.
struct ReadConfig {
  Expr connection;
  Expr table;
  DbConditions conditions;
  std::vector<DbJoin> joins;
  std::vector<std::string> columns;
  std::vector<DbSort> sort;
  bool is_strict = false;
  Expr limit;
  Expr offset;
  std::string paging;
  Expr after;
  std::vector<Expr> keys;
};

// connection, tableName, conditions and joins, and then `more`.
std::vector<BoundField<ReadConfig>> read_fields(std::vector<BoundField<ReadConfig>> more);
BoundField<ReadConfig> columns_field();
BoundField<ReadConfig> sort_field();

void check_read(const BlockCheck& checked);

Task<Result<Selection>> compute_selection(const Step& step, const ReadConfig& config);

// Up to `limit` rows.
Task<Result<Rows>> read_few(const Step& step, const ReadConfig& config, std::int64_t limit);

}  // namespace easel
