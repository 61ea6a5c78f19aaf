#include "model/canvas/validate.h"

#include <gmock/gmock.h>

#include "model/canvas/canvas_test.h"

namespace easel {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct Fault {
  const char* type;
  const char* data;
  const char* field;
  std::vector<const char*> mentions;
};

std::vector<Fault> faults() {
  return {
      {"jsrunner", "{}", "value", {"required"}},
      {"response", R"({"httpcode": "200"})", "httpcode", {R"(Did you mean "httpCode")"}},
      {"if",
       R"({"conditions": [{"lhs": 1, "operator": "eq", "rhs": 1, "chian": "or"}]})",
       "conditions[0].chian",
       {R"(Did you mean "chain")"}},
      {"if",
       R"({"conditions": [{"group": [{"lsh": 1, "operator": "is_empty"}]}]})",
       "conditions[0].group[0].lsh",
       {R"("lhs")"}},
      {"jsrunner", R"({"value": {"code": "return 1"}})", "value", {"an object"}},
      {"if", R"({"conditions": "input.ok"})", "conditions", {"expected"}},
      {"transformer", R"({"useJs": "yes"})", "useJs", {"expected"}},
      {"consolelog", R"({"level": "debug"})", "level", {"info", "warn", "error"}},
      {"if",
       R"({"conditions": [{"lhs": 1, "operator": "==", "rhs": 1}]})",
       "conditions[0]",
       {"eq"}},
      {"if", R"({"conditions": [{"lhs": 1, "operator": "eq"}]})", "conditions[0]", {"rhs"}},
      {"if", R"({"conditions": [{"operator": "js"}]})", "conditions[0]", {"js"}},
      {"retry", R"({"maxRetries": 11})", "maxRetries", {"1 to 10"}},
      {"retry", R"({"maxRetries": 1.5})", "maxRetries", {"1.5"}},
      {"forloop", R"({"start": 0, "end": 3, "step": 0})", "step", {}},
      {"response", R"({"httpCode": "600"})", "httpCode", {"200 to 599"}},
      {"response", R"({"httpCode": "OK"})", "httpCode", {"200 to 599"}},
      {"response", R"({"httpCode": "input.code"})", "httpCode", {"js:"}},
      {"jsrunner", R"({"value": "const a = 1;\nreturn a +;"})", "value", {"line 2"}},
      {"setvar", R"({"key": "a", "value": "js: return ("})", "value", {"not compile"}},
      {"httprequest",
       R"js({"url": "http://127.0.0.1/", "body": {"rows": ["js: return )"]}})js",
       "body.rows[0]",
       {"not compile"}},
      {"jsrunner", R"({"value": "import fs from 'fs';"})", "value", {"fs"}},
      {"jsrunner",
       R"({"value": "return 1", "saveAsVariable": {"enabled": true, "name": "1st"}})",
       "saveAsVariable",
       {"1st"}},
      {"jsrunner",
       R"({"value": "return 1", "saveAsVariable": {"enabled": true, "name": "a-b"}})",
       "saveAsVariable",
       {"identifier"}},
      {"jsrunner",
       R"({"value": "return 1", "saveAsVariable": {"enabled": true, "name": ""}})",
       "saveAsVariable",
       {"identifier"}},
      {"jsrunner",
       R"({"value": "return 1", "saveAsVariable": {"enabled": true}})",
       "saveAsVariable",
       {"identifier"}},
      {"setvar",
       R"({"mode": "multiple", "items": [{"key": "a", "value": 1}, {"key": "a", "value": 2}]})",
       "items",
       {R"("a")"}},
      {"getvar", R"({"mode": "multiple"})", "items", {"required"}},
      {"switch", R"({"defaultCase": "nope"})", "defaultCase", {R"(no block "nope")"}},
      {"orchestrator", R"({"order": ["nope"]})", "order[0]", {R"("nope")"}},
  };
}

TEST(Validate, NamesTheBlockAndTheFieldOfAnError) {
  for (const auto& [type, data, field, mentions] : faults()) {
    SCOPED_TRACE(data);
    Canvas canvas = Canvas::starter(Kind::route);
    const std::string key = canvas.add(type, parse_json(data).value()).key;
    const Error refusal = issues_of(canvas).refusal("").error();

    const auto problem = std::ranges::find_if(
        refusal.problems, [&](const Problem& each) { return each.field.starts_with(field); });
    ASSERT_NE(problem, refusal.problems.end()) << refusal.message;
    EXPECT_EQ(problem->block, key);
    EXPECT_THAT(refusal.message, HasSubstr(key + "." + field));
    for (const char* mention : mentions) EXPECT_THAT(refusal.message, HasSubstr(mention));
  }
}

// A route with these ops, and without the edge that it starts with.
Canvas wired(std::vector<Json> ops) {
  ops.insert(ops.begin(), disconnect_op("entrypoint_1", "response_1"));
  return edited(Canvas::starter(Kind::route), ops);
}

// A route with these blocks, one after the other, between its entrypoint and its response.
Canvas chain(const std::vector<Json>& additions) {
  std::vector<Json> ops;
  std::string last = "entrypoint_1";
  for (Json op : additions) {
    op["connect_from"] = {{"from", last}};
    op["ref"] = last = fmt::format("step{}", ops.size());
    ops.push_back(std::move(op));
  }
  ops.push_back(connect_op(last, "response_1"));
  return wired(std::move(ops));
}

Json set_to(const Json& value) {
  return add_op("setvar", to_text({{"key", "kept"}, {"value", value}}));
}

Json script(const std::string& code, const std::string& from = "") {
  return add_op("jsrunner", to_text({{"value", code}}), from);
}

Json named(const char* name) {
  return add_op("jsrunner", to_text({{"value", "return 1;"}, {"blockName", name}}));
}

Json check_from(const std::string& from) {
  return add_op("if", R"({"conditions": [{"lhs": 1, "operator": "eq", "rhs": 1}]})", from);
}

Canvas route_with(const std::vector<Json>& ops) {
  return edited(Canvas::starter(Kind::route), ops);
}

struct Warned {
  Canvas canvas;
  const char* place;
  std::vector<const char*> mentions;
};

std::vector<Warned> warned_canvases() {
  return {
      {chain({set_to("Hi {{ input.name }}")}), "setvar_1.value", {"{{ }}", "js:"}},
      {chain({add_op(
           "httprequest",
           R"({"url": "http://127.0.0.1/", "method": "POST", "body": {"to": ["{{a}}"]}})")}),
       "httprequest_1.body.to[0]",
       {}},
      {chain({set_to("input.email")}), "setvar_1.value", {"missing js:"}},
      {chain({set_to("return input.a + 1")}), "setvar_1.value", {"missing js:"}},
      {chain({set_to("getQueryParam('q')")}), "setvar_1.value", {"missing js:"}},
      {chain({set_to("JS: return 1")}), "setvar_1.value", {"exactly js:"}},
      {chain({set_to(" js: return 1")}), "setvar_1.value", {"exactly js:"}},
      {chain({set_to("js: Date.now()")}), "setvar_1.value line 1", {"no return"}},
      {chain({set_to({{"id", "js: return input.id"}})}), "setvar_1.value", {}},
      {chain({set_to("param:to")}), "setvar_1.value", {"custom block"}},
      {chain({script("const total = 1;\nreturn totl;")}),
       "jsrunner_1.value line 2",
       {R"("totl")", R"("total")"}},
      {chain({add_op("transformer", R"({"js": "return 1;"})")}), "transformer_1", {"useJs"}},
      {chain({named("200 OK: users"), named("200 OK: users")}),
       "jsrunner_2",
       {"jsrunner_1", R"("200 OK: users")"}},
      {route_with({script("return 1;")}), "jsrunner_1", {"jsrunner_1 is not connected"}},
      {route_with({remove_op("response_1")}),
       "entrypoint_1",
       {"no path from entrypoint", "to a response"}},
      {wired({connect_op("error_handler_1", "response_1")}), "entrypoint_1", {"no path"}},
      {wired({check_from("entrypoint_1"), connect_op("if_1.success", "response_1")}),
       "if_1",
       {"if_1.failure is not connected"}},
      {wired({check_from("entrypoint_1"), connect_op("if_1.failure", "response_1")}),
       "if_1",
       {"if_1.success is not connected"}},
      {route_with({check_from("error_handler_1"), add_op("response", "{}", "if_1.success")}),
       "if_1",
       {"if_1.failure is not connected"}},
      {wired({add_op("switch", "{}", "entrypoint_1"), connect_op("switch_1", "response_1")}),
       "switch_1",
       {"response_1", "never matches"}},
      {wired(
           {add_op("response", "{}", "error_handler_1"),
            add_op("switch", R"({"conditions": {"response_1": "1"}, "defaultCase": "response_2"})",
                   "entrypoint_1"),
            connect_op("switch_1", "response_1")}),
       "switch_1",
       {"defaultCase", "response_2"}},
  };
}

TEST(Validate, WarnsOnceOfWhatIsLikelyAMistake) {
  for (const auto& [canvas, place, mentions] : warned_canvases()) {
    const Issues issues = issues_of(canvas);
    SCOPED_TRACE(to_text(canvas.json()) + "\n" + to_text(issues.to_list()));
    ASSERT_EQ(issues.all().size(), 1);
    const Issue& issue = issues.all().front();
    EXPECT_EQ(issue.severity, Severity::warning);
    EXPECT_THAT(issue.place.text(), StartsWith(place));
    for (const char* mention : mentions) EXPECT_THAT(issue.message, HasSubstr(mention));
  }
}

constexpr const char* uses_the_language = R"(const { a = 1, ...rest } = input ?? {};
    class Box { #kept = a; get kept() { return this.#kept; } }
    function sum() { return arguments.length; }
    try { await Promise.all([]); } catch (error) { console.log(error); }
    return [new Box(), sum(), rest, Math.PI, JSON, Intl, Map, URL, Buffer, NaN, undefined];)";

std::vector<Canvas> sound_canvases() {
  return {
      chain({set_to("return to sender"), set_to("Return it within 30 days."),
             set_to("Check your input. Then try again."), set_to(R"({"a":{"b":1}})"),
             set_to("https://127.0.0.1/app.js:12"), set_to("訂單已送出")}),
      chain({script("return '{{ a }}';"), set_to("js: return `{{${input}}}`")}),
      chain({set_to("js: if (input) { return 1; } else { return 2; }")}),
      chain({script("logger.info(input);"), set_to(1)}),
      chain({script("js: return 1;")}),
      chain({set_to(1), script("count = kept + 1;"), script("return count;")}),
      chain({script("import dayjs from 'dayjs';\nreturn 1;"), script("return dayjs().year();")}),
      chain({script(uses_the_language)}),
      chain({add_op("httpgetrequestbody",
                    R"({"saveAsVariable": {"enabled": true, "name": "$_user1"}})"),
             set_to("js: return outputs.$_user1")}),
      chain({add_op("httpgetrequestbody",
                    R"({"saveAsVariable": {"enabled": false, "name": "1 bad"}})")}),
      chain({named("JS Runner"), named("JS Runner"), named(""), named("")}),
      wired({check_from("entrypoint_1"), connect_op("if_1.success", "response_1"),
             add_op("response", R"({"httpCode": 404})", "if_1.failure")}),
      route_with({script("return input;", "error_handler_1")}),
      wired({add_op("retry", "{}", "entrypoint_1"), script("return 1;", "retry_1.executor"),
             connect_op("retry_1.success", "response_1")}),
      wired({add_op("foreachloop", R"({"values": [1]})", "entrypoint_1"),
             check_from("foreachloop_1.executor"), script("return 1;", "if_1.success"),
             connect_op("foreachloop_1", "response_1")}),
      wired({add_op("orchestrator", "{}", "entrypoint_1"),
             script("return 1;", "orchestrator_1.orchestrate"),
             script("return 2;", "orchestrator_1.orchestrate"),
             connect_op("orchestrator_1", "response_1")}),
  };
}

TEST(Validate, HasNoIssueWithWhatOnlyResemblesAMistake) {
  for (const Canvas& canvas : sound_canvases())
    EXPECT_EQ(to_text(issues_of(canvas).to_list()), "[]") << to_text(canvas.json());
}

TEST(Validate, SuggestsNamesForOnlyTheFirstOfVeryManyUnknownOnes) {
  std::string code;
  for (int i = 0; i < 300; ++i) code += fmt::format("const total{0} = totl{0};\n", i);
  const Issues issues = issues_of(chain({script(code + "return 1;")}));
  ASSERT_EQ(issues.all().size(), 300);
  EXPECT_THAT(issues.all().front().message, HasSubstr("Did you mean"));
  EXPECT_THAT(issues.all().back().message, HasSubstr("Declare it"));
}

}  // namespace
}  // namespace easel
