#include "supervisor/tools/releases/deployment_suites.h"
#include "supervisor/tools/releases/deployments.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {
namespace {

Schema deployment_schema() {
  return schema::titled(
      "Deployment", schema::object({
                        required("deploymentId", schema::text()),
                        required("action", schema::choice({"promote", "rollback"})),
                        required("status", schema::choice({"pending", "awaiting_approval", "live",
                                                           "failed", "rejected"})),
                        required("versionNumber", schema::integer()),
                        required("description", schema::text()),
                        required("gates", schema::gate_outcomes()),
                        required("createdAt", schema::text()),
                        optional("approvalId", schema::text()),
                        optional("failed", schema::gate_outcomes()),
                        optional("reason", schema::text(), "Why it was rejected."),
                        optional("warning", schema::text()),
                        optional("next", schema::text()),
                    }));
}

Tool deploying_tool(std::string name, std::string description) {
  return {.name = std::move(name),
          .description = std::move(description),
          .role = Role::creator,
          .effect = Tool::Effect::destroys,
          .arguments = {kind_argument(), required("id", schema::text()),
                        required("versionId", schema::text()),
                        optional("note", schema::text().at_most(2000))},
          .result = deployment_schema(),
          .run_async = deploy,
          .before_review = test_first,
          .review = review_deployment,
          .on_deferred = record_awaiting_approval,
          .is_release_step = true,
          .audits_itself = true};
}

}  // namespace

std::vector<Tool> deployment_tools() {
  return {
      deploying_tool("promote_version",
                     "Put a version into production, if it passes the gates and its test suites. A "
                     "creator's call then waits for a person's approval."),
      deploying_tool("rollback_version",
                     "As promote_version, for a version older than the live one."),
      {.name = "get_deployment",
       .description = "The status of a promotion or a rollback.",
       .arguments = {required("deploymentId", schema::text())},
       .result = deployment_schema(),
       .run = get_deployment},
  };
}

}  // namespace easel
