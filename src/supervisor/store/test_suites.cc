#include "supervisor/store/test_suites.h"

namespace easel {
namespace {

TestSuite read(const Row& row) {
  return {row.text("id"),
          row.text("project_id"),
          row.text("target_id"),
          row.text("name"),
          Document<SuiteSettings>(row.json("fields")),
          row.json("baseline"),
          row.flag("is_new"),
          row.flag("is_deleted"),
          row.text("changed_by")};
}

}  // namespace

void TestSuites::save(const TestSuite& suite) {
  database_.save("test_suites", {{"id", suite.id},
                                 {"project_id", suite.project_id},
                                 {"target_id", suite.target_id},
                                 {"name", suite.name},
                                 {"fields", to_text(suite.fields.json())},
                                 {"baseline", to_text(suite.baseline)},
                                 {"is_new", suite.is_new},
                                 {"is_deleted", suite.is_deleted},
                                 {"changed_by", suite.changed_by}});
}

std::optional<TestSuite> TestSuites::find(const std::string& id) {
  return database_.first(read, "SELECT * FROM test_suites WHERE id = ? AND is_deleted = 0", {id});
}

std::vector<TestSuite> TestSuites::of_project(const std::string& project_id) {
  return database_.all(
      read, "SELECT * FROM test_suites WHERE project_id = ? AND is_deleted = 0 ORDER BY name, id",
      {project_id});
}

std::vector<TestSuite> TestSuites::of_target(const std::string& target_id) {
  return database_.all(
      read, "SELECT * FROM test_suites WHERE target_id = ? AND is_deleted = 0 ORDER BY name, id",
      {target_id});
}

std::vector<TestSuite> TestSuites::with_deleted(const std::string& target_id) {
  return database_.all(read, "SELECT * FROM test_suites WHERE target_id = ? ORDER BY name, id",
                       {target_id});
}

void TestSuites::settle(const std::string& target_id) {
  database_.query("DELETE FROM test_suites WHERE target_id = ? AND is_deleted = 1", {target_id});
  database_.query("UPDATE test_suites SET baseline = fields, is_new = 0 WHERE target_id = ?",
                  {target_id});
}

}  // namespace easel
