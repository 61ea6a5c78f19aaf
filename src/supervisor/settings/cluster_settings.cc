#include "supervisor/settings/cluster_settings.h"

#include "runtime/connectors/nats/nats_client.h"

namespace easel {

Result<> check_nats(const ClusterSettings& cluster) {
  NatsClient client(cluster.nats_settings());
  Result<> reached = client.connect();
  if (reached) reached = client.check_jetstream();
  if (!reached) return fail("cluster.nats: {}", reached.error().message);
  return {};
}

}  // namespace easel
