#include "worker/test_requests.h"

#include <algorithm>

#include "worker/suites/suite_run.h"
#include "worker/dev_requests.h"
#include "worker/pinned.h"

namespace easel {
namespace {

Result<Runnable> runnable_of(const Json& snapshot, const Library& present) {
  const Pinned pinned = TRY(Pinned::of(snapshot));
  const std::shared_ptr<Library> library = pinned.over(present);
  library->is_for_trial = true;
  return Runnable{library, pinned.root, pinned.timeout};
}

Unit root_of(const Json& snapshot) {
  return decode_unit(snapshot.at("units").at(text_member(snapshot, "root")));
}

Result<> override_integrations(Library& library, const Json& overrides) {
  const auto original = library.integrations;
  for (const Json& entry : overrides) {
    const auto replaced = original.find(text_member(entry, "existingId"));
    const auto replacement = original.find(text_member(entry, "newId"));
    // To go on would let the test loose on the one that it means to spare.
    if (replacement == original.end())
      return fail("integrationOverrides: the integration {} no longer exists",
                  text_member(entry, "newId"));
    for (const auto& [name, integration] : original) {
      if (replaced != original.end() && integration == replaced->second)
        library.integrations[name] = replacement->second;
    }
  }
  return {};
}

}  // namespace

Task<Result<Json>> try_suite(Runtime& runtime, Published& published, Json order) {
  const std::string& project_id = text_member(order, "projectId");
  const Json& suite = order.at("suite");
  const std::shared_ptr<Library> present =
      CO_TRY(published.library_with(project_id, order.at("project")));
  CO_TRY(override_integrations(*present, member(suite.at("fields"), "integrationOverrides")));

  SuiteOrder decoded{text_member(order, "runId"),
                     text_member(suite, "id"),
                     text_member(suite, "name"),
                     suite.at("fields"),
                     order.at("scripts").get<CompiledScripts>(),
                     CO_TRY(runnable_of(order.at("target"), *present))};
  for (const auto& [role, snapshot] : order.at("helpers").items())
    decoded.helpers[role] = CO_TRY(runnable_of(snapshot, *present));
  if (const Unit root = root_of(order.at("target")); root.kind == Kind::route) {
    const auto route =
        std::make_shared<Route>(project_id, root.settings, decoded.target.plan, root.validators);
    route->recorded_as = order.at("recordedAs");
    route->timeout = std::min<std::chrono::seconds>(route->timeout, limits::test_case_wait_max);
    decoded.route = route;
    decoded.route_settings = root.settings;
    decoded.validators = root.validators;
  }
  Json result = co_await run_suite(runtime, std::move(decoded));
  for (Json& recording : result["recordings"]) merge_members(recording, order.at("recordedAs"));
  co_return result;
}

Task<Result<Json>> try_route(Runtime& runtime, Published& published, Json order) {
  const std::string& project_id = text_member(order, "projectId");
  const Runnable target =
      CO_TRY(runnable_of(order.at("target"), *CO_TRY(published.find_library(project_id))));
  const Unit root = root_of(order.at("target"));
  DevRequest request = decode_dev_request(order.at("request"));
  const auto route =
      std::make_shared<Route>(project_id, root.settings, target.plan, root.validators);
  route->trial_params = order.at("params");
  RouteCall call{{route, std::move(request.params)}, target.library, std::move(request.http)};
  co_return encode(co_await serve_for_developer(runtime, std::move(call), true));
}

}  // namespace easel
