#include "model/canvas/edit.h"

#include <gmock/gmock.h>

#include "base/property_test.h"
#include "model/canvas/canvas_test.h"
#include "model/canvas/graph.h"

namespace easel {
namespace {

Json any_op(const Canvas& canvas, const std::map<std::string, Block>& removed) {
  const auto key = [&] { return any_of_these(canvas.keys()); };
  switch (any_below(9)) {
    case 0:
    case 1:
      return add_op(
          any_of_these<const char*>({"jsrunner", "if", "switch", "forloop", "orchestrator",
                                     "response", "sticky_note", "entrypoint"}));
    case 2:
    case 3:
    case 4:
      return connect_op(key() + any_of_these<std::string>(
                                    {"", "", ".success", ".failure", ".executor", ".orchestrate"}),
                        key());
    case 5:
      return disconnect_op(key(), key());
    case 6:
      return remove_op(key());
    case 7:
      return {{"op", "restore_block"},
              {"id", removed.empty() ? key() : (*rc::gen::elementOf(removed)).first}};
    default:
      return update_op(key(), R"({"blockName": "Named"})");
  }
}

void assert_well_formed(const Canvas& canvas) {
  const std::vector<std::string> keys = canvas.keys();
  RC_ASSERT(std::set(keys.begin(), keys.end()).size() == keys.size());
  RC_ASSERT(std::ranges::count_if(canvas.blocks, &Block::is_start) == 2);
  for (const Block& block : canvas.blocks)
    RC_ASSERT(split_key(block.key).value().first == block.type);

  for (const Edge& edge : canvas.edges) {
    RC_ASSERT(canvas.find(edge.from) != nullptr && canvas.find(edge.to) != nullptr);
    RC_ASSERT(!canvas.find(edge.to)->is_start());
    RC_ASSERT(holds_several_edges(edge.handle) ||
              canvas.targets(edge.from, edge.handle).size() == 1);
  }
  RC_ASSERT(Graph(canvas).find_cycle().empty());
  RC_ASSERT(Canvas::from_json(canvas.json()).json() == canvas.json());
}

TEST(Edit, AnyOpsLeaveAWellFormedCanvasAndIssueNoKeyTwice) {
  int accepted = 0;
  int refused = 0;
  EXPECT_TRUE(holds([&] {
    Canvas canvas = Canvas::starter(Kind::route);
    std::map<std::string, Block> removed;
    const FindRemoved find_removed = [&](const std::string& key) {
      return removed.contains(key) ? std::optional(removed.at(key)) : std::nullopt;
    };

    for (int round = 0; round < 50; ++round) {
      const Json op = any_op(canvas, removed);
      const Result<Edit> edit = apply_ops(canvas, Json::array({op}), test_catalog(), find_removed);
      ++(edit ? accepted : refused);
      if (!edit) {
        RC_ASSERT(edit.error().code == ErrorCode::invalid);
        continue;
      }

      assert_well_formed(edit->canvas);
      if (op["op"] == "add_block") RC_ASSERT(!canvas.has_issued(edit->canvas.blocks.back().key));
      if (op["op"] == "remove_block")
        removed[text_member(op, "id")] = *canvas.find(text_member(op, "id"));
      canvas = edit->canvas;
    }
  }));
  EXPECT_GT(accepted, 1000);
  EXPECT_GT(refused, 1000);
}

TEST(Edit, NamesTheBlocksOfItsChanges) {
  const std::vector<Json> ops = {disconnect_op("entrypoint_1", "response_1"),
                                 add_op("jsrunner", "{}", "entrypoint_1")};
  const Edit edit = apply_ops(Canvas::starter(Kind::route), ops, test_catalog(), nullptr).value();
  EXPECT_THAT(edit.named, testing::ElementsAre("entrypoint_1", "jsrunner_1", "response_1"));
  EXPECT_THAT(edit.written, testing::ElementsAre("jsrunner_1"));
}

}  // namespace
}  // namespace easel
