#include "supervisor/cluster/node_list.h"
#include "supervisor/tools/result_schemas.h"
#include "supervisor/tools/tool.h"

namespace easel {
namespace {

Schema node_schema() {
  return schema::titled("ClusterNode",
                        schema::object({
                            required("id", schema::text()),
                            required("name", schema::text()),
                            required("state", schema::choice({"ready", "draining", "lost"})),
                            required("isLeader", schema::boolean()),
                            required("isSelf", schema::boolean(), "It answered this call."),
                            required("labels", schema::texts()),
                            required("routesUrl", schema::text()),
                            required("adminUrl", schema::text()),
                            required("version", schema::text()),
                            required("startedAt", schema::text()),
                            required("seenAt", schema::text()),
                            required("runs", schema::integer()),
                        }));
}

}  // namespace

std::vector<Tool> cluster_tools() {
  return {{.name = "list_nodes",
           .description = "List a cluster's nodes.",
           .result = schema::object({required("isCluster", schema::boolean()),
                                     required("nodes", schema::list(node_schema()))}),
           .run = [](const Call& call) {
             return describe_nodes(call.store(), call.session.server().node_id);
           }}};
}

}  // namespace easel
