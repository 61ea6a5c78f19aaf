#include "supervisor/tools/registry.h"

#include "base/text.h"
#include "model/schema/check.h"
#include "supervisor/tools/approvals/changes.h"

namespace easel {
namespace {

constexpr std::size_t problems_shown_max = 5;

Result<> check_role(const Tool& tool, const Token& caller) {
  if (caller.role >= tool.role) return {};
  return fail(ErrorCode::forbidden, "You need the {} role in this project.",
              tool.role == Role::admin ? "Admin" : "Creator");
}

Task<Result<Json>> attempt(Supervisor& server, Token caller, std::string name, Json arguments) {
  const Tool* tool = find_tool(name);
  if (tool == nullptr) co_return unknown_tool(name);
  CO_TRY(check_role(*tool, caller));
  CO_TRY(check_arguments(*tool, arguments));

  co_await server.catch_up();
  const Call call{server, *tool, std::move(caller), std::move(arguments)};
  auto work = tool->lead_up ? tool->lead_up(call) : run_or_defer(call);
  Result<Json> result = co_await work;
  // Commit first: no worker may run what a crash could take back.
  if (tool->changes_definitions()) co_await server.publish();
  if (result && tool->follow_up) co_await tool->follow_up(call, *result);
  co_return result;
}

std::string_view preamble(ErrorCode code) {
  if (code == ErrorCode::invalid) return "Invalid input: ";
  if (code == ErrorCode::not_found) return "Not found: ";
  return code == ErrorCode::conflict ? "Easel API error 409: " : "";
}

}  // namespace

Result<> check_arguments(const Tool& tool, Json& arguments) {
  if (arguments.is_null()) arguments = Json::object();
  Shape shape = tool.arguments_shape();
  // Agents pass it to every tool, and an id tells its project anyway.
  if (std::ranges::count(shape.fields, "projectId", &Field::name) == 0)
    shape.fields.push_back(project_argument().hidden());
  coerce(shape, arguments);
  std::vector<std::string> problems;
  for (const Problem& problem : check(shape, arguments)) {
    if (problems.size() < problems_shown_max) problems.push_back(problem.text());
  }
  if (problems.empty()) return {};
  return invalid("{}", join(problems, "; "));
}

Task<Result<Json>> run_or_defer(const Call& call) {
  ReleaseTurn::Permit turn;
  if (call.tool.is_release_step) turn = CO_TRY(co_await call.server.release_turn().acquire());
  if (!call.tool.review || call.caller.role == Role::admin) co_return co_await perform(call);

  // So that no other node promotes the item between the review and the work, which does not wait.
  std::optional<Transaction> together;
  if (!call.tool.run_async) together.emplace(call.store().database());
  const std::optional<Change> change = CO_TRY(call.tool.review(call));
  Result<Json> result;
  if (change) {
    result = defer_change(call, *change);
  } else {
    result = co_await perform(call);
  }
  if (together) together->commit();
  co_return result;
}

const std::vector<Tool>& all_tools() {
  static const std::vector<Tool> tools = [] {
    std::vector<Tool> all;
    for (const auto declare : declared_tools()) {
      for (Tool& tool : declare()) {
        if (std::ranges::count(all, tool.name, &Tool::name) > 0)
          throw std::logic_error("Two tools are named " + tool.name);
        all.push_back(std::move(tool));
      }
    }
    return all;
  }();
  return tools;
}

const Tool* find_tool(std::string_view name) {
  const auto found = std::ranges::find(all_tools(), name, &Tool::name);
  return found == all_tools().end() ? nullptr : &*found;
}

Failure unknown_tool(std::string_view name) {
  std::vector<std::string> names;
  for (const Tool& tool : all_tools()) names.push_back(tool.name);
  return fail(ErrorCode::not_found, "Unknown tool \"{}\". Did you mean {}?", shorten(name, 80),
              join_choices(nearest(name, names, 2)));
}

Task<Result<Json>> call_tool(Supervisor& server, Token caller, std::string name, Json arguments) {
  Result<Json> result;
  try {
    result = co_await attempt(server, std::move(caller), name, std::move(arguments));
  } catch (const StoreOutage& outage) {
    result = fail(ErrorCode::unavailable, "{}", outage.what());
  } catch (const std::exception& error) {
    log::error("The tool {} failed: {}", name, error.what());
    result = fail("{}", error.what());
  }
  if (!result)
    result.error().message =
        fmt::format("{}{}", preamble(result.error().code), result.error().with_cause());
  co_return result;
}

Token local_admin() { return {.name = "easel", .role = Role::admin}; }

}  // namespace easel
