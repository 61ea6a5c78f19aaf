#include "runtime/blocks/db/sql_control.h"

#include <gtest/gtest.h>

namespace easel {
namespace {

TEST(SqlControl, FindsTheEndOfATransaction) {
  for (const char* sql :
       {"COMMIT", "end;", "BEGIN; DELETE FROM t; END;", "commit work and no chain",
        "BEGIN; CREATE TRIGGER a AFTER INSERT ON t BEGIN SELECT 1; END; END"})
    EXPECT_TRUE(SqlControl(sql).commits) << sql;
  for (const char* sql :
       {"SELECT '; commit'", "SELECT CASE WHEN a THEN 1 END; -- ; commit",
        "CREATE TRIGGER a AFTER INSERT ON t BEGIN SELECT 1; END;",
        "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END", "ROLLBACK TO a"})
    EXPECT_FALSE(SqlControl(sql).ends()) << sql;
}

TEST(SqlControl, KnowsWhatOnlyChangesTheSession) {
  for (const char* sql : {"SET a = 1", "set a = 'x;y'; RESET b;", "SELECT pg_advisory_lock(1)"})
    EXPECT_TRUE(SqlControl(sql).changes_session) << sql;
  for (const char* sql : {"SET a = 1; DELETE FROM t", "UPDATE t SET a = 1"})
    EXPECT_FALSE(SqlControl(sql).changes_session) << sql;
}

TEST(SqlControl, TakesNoColumnForAWrite) {
  EXPECT_FALSE(SqlControl("SELECT nextval, notify FROM t WHERE notify").looks_like_a_write);
  EXPECT_TRUE(SqlControl("SELECT nextval('s')").looks_like_a_write);
}

}  // namespace

}  // namespace easel
