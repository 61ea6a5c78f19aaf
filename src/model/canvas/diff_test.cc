#include "model/canvas/diff.h"

#include <gmock/gmock.h>

#include "base/property_test.h"
#include "base/text.h"
#include "model/canvas/canvas_test.h"
#include "model/canvas/line_diff.h"

namespace easel {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

// Each change as JSON text.
std::vector<std::string> changes_of(const Canvas& before, const std::vector<Json>& ops) {
  std::vector<std::string> changes;
  for (const Json& change : diff_canvases(before, edited(before, ops), test_catalog()))
    changes.push_back(to_text(change));
  return changes;
}

MATCHER_P(IsJson, text, text) {
  return same_json(parse_json(arg).value(), parse_json(text).value());
}

Canvas workflow_with(const std::vector<Json>& ops) {
  return edited(Canvas::starter(Kind::workflow), ops);
}

TEST(Diff, NamesAFieldByItsPath) {
  const Canvas canvas =
      workflow_with({add_op("if", R"({"conditions": [{"lhs": 1, "operator": "gt", "rhs": 9}]})")});
  const Json update = update_op(
      "if_1", R"({"conditions": [{"lhs": 1, "operator": "gt", "rhs": 10}], "blockName": "Big"})");
  EXPECT_THAT(changes_of(canvas, {update}),
              UnorderedElementsAre(
                  IsJson(R"({"change": "field_changed", "key": "if_1", "field": "conditions[0].rhs",
                 "before": 9, "after": 10})"),
                  IsJson(R"({"change": "field_changed", "key": "if_1", "field": "blockName",
                 "before": null, "after": "Big"})")));
}

TEST(Diff, ComparesAScriptByLinesWhateverEndsThem) {
  const Canvas canvas = workflow_with({add_op("jsrunner", R"({"value": "a;\nb;\nc;\nd;\ne;"})")});
  const Json update =
      update_op("jsrunner_1", R"({"value": "new;\r\na;\r\nb2;\r\nb3;\r\nc;\r\ne;"})");
  EXPECT_THAT(
      changes_of(canvas, {update}),
      ElementsAre(IsJson(R"({"change": "script_changed", "key": "jsrunner_1", "field": "value",
                 "line": 1, "after": "new;"})"),
                  IsJson(R"({"change": "script_changed", "key": "jsrunner_1", "field": "value",
                 "line": 3, "before": "b;", "after": "b2;\nb3;"})"),
                  IsJson(R"({"change": "script_changed", "key": "jsrunner_1", "field": "value",
                 "line": 6, "before": "d;"})")));
}

TEST(Diff, SeesSwappedBranches) {
  const Canvas canvas = workflow_with({add_op("if"), add_op("jsrunner", "{}", "if_1.success"),
                                       add_op("jsrunner", "{}", "if_1.failure")});
  const Canvas swapped = edited(
      canvas,
      {disconnect_op("if_1.success", "jsrunner_1"), disconnect_op("if_1.failure", "jsrunner_2"),
       connect_op("if_1.success", "jsrunner_2"), connect_op("if_1.failure", "jsrunner_1")});
  std::vector<std::string> changes;
  for (const Json& change : diff_canvases(canvas, swapped, test_catalog()))
    changes.push_back(fmt::format("{} {} {}", text_member(change, "change"),
                                  text_member(change, "field"), text_member(change, "to")));
  EXPECT_THAT(changes,
              ElementsAre("edge_removed success jsrunner_1", "edge_removed failure jsrunner_2",
                          "edge_added success jsrunner_2", "edge_added failure jsrunner_1"));
}

TEST(Diff, SeesANewOrderOfParallelBranches) {
  const std::string handle = "orchestrator_1.orchestrate";
  const Canvas canvas = workflow_with(
      {add_op("orchestrator"), add_op("jsrunner", "{}", handle), add_op("jsrunner", "{}", handle)});
  EXPECT_THAT(
      changes_of(canvas, {disconnect_op(handle, "jsrunner_1"), connect_op(handle, "jsrunner_1")}),
      ElementsAre(
          IsJson(R"({"change": "edges_reordered", "key": "orchestrator_1", "field": "orchestrate",
                 "before": ["jsrunner_1", "jsrunner_2"], "after": ["jsrunner_2", "jsrunner_1"]})")));
}

std::vector<std::string> any_lines() {
  std::vector<std::string> lines(1 + any_below(20));
  for (std::string& line : lines)
    line = any_of_these<std::string>({"a", "b", "}", "  a", "é", std::string("x\0y", 3)});
  return lines;
}

TEST(LineDiff, ItsHunksTurnTheOlderTextIntoTheNewer) {
  EXPECT_TRUE(holds([] {
    std::vector<std::string> lines = any_lines();
    const std::vector<std::string> newer = any_lines();
    for (const auto& [line, removed, added] : diff_lines(join(lines, "\n"), join(newer, "\n"))) {
      RC_ASSERT(removed != added);
      RC_ASSERT(line - 1 + removed.size() <= lines.size());
      const auto start = lines.begin() + static_cast<std::ptrdiff_t>(line - 1);
      RC_ASSERT(std::equal(removed.begin(), removed.end(), start));
      lines.insert(lines.erase(start, start + std::ssize(removed)), added.begin(), added.end());
    }
    RC_ASSERT(lines == newer);
  }));
}

}  // namespace
}  // namespace easel
