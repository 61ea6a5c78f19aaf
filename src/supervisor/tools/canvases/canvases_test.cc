#include <gmock/gmock.h>

#include "base/property_test.h"
#include "model/canvas/graph.h"
#include "supervisor/sessions/session_test.h"
#include "supervisor/tools/calling.h"

namespace easel {
namespace {

// Few names, so that ops often meet blocks that exist, that were removed, or that never were.
Json any_name() {
  return *rc::gen::element<std::string>("entrypoint_1", "error_handler_1", "response_1",
                                        "response_2", "jsrunner_1", "jsrunner_2", "jsrunner_3",
                                        "if_1", "if_2", "switch_1", "a", "b");
}

Json any_data() {
  return Json::parse(*rc::gen::element<std::string>(R"({"blockName": "x"})",
                                                    R"({"value": "return 1"})",
                                                    R"({"value": "return ("})", R"({"nope": 1})"));
}

Json any_new_block() {
  Json op = Json::parse(*rc::gen::element<std::string>(
      R"({"type": "jsrunner", "data": {"value": "return 1"}})",
      R"({"type": "jsrunner", "data": {"value": "return 2"}, "ref": "a"})",
      R"({"type": "if", "data": {"conditions": []}, "ref": "b"})", R"({"type": "switch"})",
      R"({"type": "response"})", R"({"type": "jsrunner"})", R"({"type": "entrypoint"})"));
  op["op"] = "add_block";
  return op;
}

Json any_op() {
  switch (*rc::gen::resize(100, rc::gen::inRange(0, 12))) {
    case 0:
      return {{"op", "update_block"}, {"id", any_name()}, {"data", any_data()}};
    case 1:
      return {{"op", "edit_code"},
              {"id", any_name()},
              {"old", "return"},
              {"new", *rc::gen::element<std::string>("return -", "retur n")}};
    case 2:
    case 3:
      return {{"op", "remove_block"}, {"id", any_name()}};
    case 4:
      return {{"op", "restore_block"}, {"id", any_name()}};
    case 5:
      return {{"op", "disconnect"}, {"from", any_name()}, {"to", any_name()}};
    case 6:
    case 7:
      return {{"op", "connect"},
              {"from", any_name()},
              {"to", any_name()},
              {"handle", *rc::gen::element<std::string>("", "", "success")}};
    default:
      return any_new_block();
  }
}

class RandomEdits : public testing::Test {
 protected:
  Result<Json> call(const char* name, Json arguments) {
    const Tool& tool = *find_tool(name);
    Transaction transaction = session_.store().begin(Intent::editing);
    Json result = TRY(perform(
        Call({tool, local_admin(), TRY(check_arguments(tool, std::move(arguments)))}, session_)));
    transaction.commit();
    return result;
  }

  Result<Json> change_at_random(const Item& item) {
    const Json target = {{"kind", "workflow"}, {"id", item.id}};
    if (*rc::gen::resize(100, rc::gen::inRange(0, 10)) == 0) {
      return call("restore_revision",
                  {{"target", target},
                   {"revision",
                    *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, item.revision + 2))}});
    }
    Json ops = Json::array();
    for (int count = *rc::gen::element(1, 1, 2, 3); count > 0; --count) ops.push_back(any_op());
    return call("edit_canvas", {{"target", target},
                                {"revision", item.revision},
                                {"ops", ops},
                                {"validate", *rc::gen::element(true, true, false)}});
  }

  void edit_one_canvas() {
    const std::string id = text_member(
        call("save_workflow", {{"name", fmt::format("case {}", ++cases_)}}).value(), "id");
    Store& store = session_.store();
    std::set<std::string> issued = {"entrypoint_1", "error_handler_1"};
    for (int round = 0; round < 25; ++round) {
      const Item before = store.items.find(id).value();
      const Json canvas_before = store.working_copy(before).json();
      const Result<Json> result = change_at_random(before);
      const Item after = store.items.find(id).value();
      const Canvas canvas = store.working_copy(after);
      if (!result) {
        ++refused_;
        RC_ASSERT(result.error().code != ErrorCode::failed);
        RC_ASSERT(after.revision == before.revision);
        RC_ASSERT(to_text(canvas.json()) == to_text(canvas_before));
        continue;
      }
      ++accepted_;
      RC_ASSERT(after.revision == before.revision + 1);
      for (const Json& change : member(*result, "changes")) {
        const auto line = change.get<std::string>();
        if (line.starts_with("added ")) RC_ASSERT(issued.emplace(split(line, ' ').at(1)).second);
      }
      const std::vector<std::string> keys = canvas.keys();
      RC_ASSERT(std::set(keys.begin(), keys.end()).size() == keys.size());
      RC_ASSERT(Graph(canvas).find_cycle().empty());
    }
  }

  TestStore store_;
  Session session_{store_.open(), store_.shared};
  int cases_ = 0;
  int accepted_ = 0;
  int refused_ = 0;
};

TEST_F(RandomEdits, ARefusedCallChangesNothingAndNoKeyIsReused) {
  EXPECT_TRUE(holds([this] { edit_one_canvas(); }));
  EXPECT_GT(accepted_, 300);
  EXPECT_GT(refused_, 300);
}

}  // namespace
}  // namespace easel
