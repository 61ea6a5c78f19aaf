#include "supervisor/tools/tool.h"

namespace easel {
namespace {

Result<Json> list_nodes(const Call& call) {
  return describe_nodes(call.store(), call.server.node());
}

}  // namespace

std::vector<Tool> cluster_tools() {
  return {{.name = "list_nodes", .description = "List a cluster's nodes.", .run = list_nodes}};
}

}  // namespace easel
