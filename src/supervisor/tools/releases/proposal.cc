#include "supervisor/tools/releases/proposal.h"

#include <algorithm>

#include "model/canvas/diff.h"
#include "supervisor/tools/items/middlewares.h"
#include "supervisor/tools/releases/gates.h"
#include "supervisor/tools/releases/test_gates.h"

namespace easel {
namespace {

// The outcomes of the test gates. If suites have yet to run, it returns none and lists the suites
// in the proposal.
Gates known_test_gates(const Call& call, Proposal& proposal) {
  if (!proposal.passes()) return untested_gates(GateStatus::skipped, "An earlier gate failed.");
  Result<std::vector<TestTarget>> targets =
      targets_to_test(call.session, proposal.item, proposal.version);
  if (!targets) return untested_gates(GateStatus::failed, targets.error().message);
  if (targets->empty()) return test_gates(call.session, proposal, {});

  proposal.tested_digest = digest_of(call.session, proposal.item, *targets);
  const std::optional<Deployment> tested =
      call.store().deployments.find(text_member(call.arguments(), tested_deployment_argument));
  Gates gates;
  if (tested && tested->tested_digest == proposal.tested_digest) {
    std::ranges::copy_if(tested->gates, std::back_inserter(gates), [](const GateOutcome& each) {
      return each.gate == "tests" || each.gate == "coverage";
    });
  } else {
    proposal.untested = std::move(*targets);
  }
  return gates;
}

}  // namespace

bool Proposal::passes() const { return failed_gates(gates).empty(); }

Result<Proposal> propose(const Call& call) {
  Store& store = call.store();
  const bool is_rollback = call.tool.name == "rollback_version";
  const Item item = TRY(call.item());
  const Version version = TRY(call.version_of(item));
  if (version.number == item.live_version)
    return fail(ErrorCode::already_done, "v{} is already live in production", version.number);
  if (is_rollback && version.number > item.live_version) {
    return fail(
        ErrorCode::conflict,
        "A rollback needs a version older than the live one, and {}. Use promote_version.",
        item.is_promoted() ? fmt::format("v{} is live", item.live_version) : "none is live");
  }
  const Needs needs = find_needs(call.session, item, version);
  Proposal proposal{is_rollback, item, version,
                    diff_states(call.session, item, state_of(store, store.live_version(item)),
                                state_of(store, version)),
                    run_gates(call.session, item, version, needs)};
  std::ranges::move(known_test_gates(call, proposal), std::back_inserter(proposal.gates));
  // A rollback runs no pending migration: older code has no use for newer tables.
  if (!is_rollback) proposal.migrations = pending_migrations(store, item, needs);
  if (!proposal.migrations.empty()) proposal.gates.push_back(migrations_gate(proposal.migrations));
  return proposal;
}

ItemState state_of(Store& store, const std::optional<Version>& version) {
  return version ? ItemState{version->settings.json(), store.canvas_of(*version)} : ItemState();
}

Json diff_states(Session& session, const Item& item, const ItemState& before,
                 const ItemState& after) {
  Json diff = diff_settings(with_link_names(session.store(), before.settings),
                            with_link_names(session.store(), after.settings));
  std::ranges::move(
      diff_canvases(before.canvas, after.canvas, session.checker().catalog(item.project_id)),
      std::back_inserter(diff));
  return diff;
}

}  // namespace easel
