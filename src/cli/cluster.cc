#include <iostream>

#include "base/text.h"
#include "cli/commands.h"
#include "supervisor/cluster/bus.h"
#include "supervisor/cluster/node_list.h"
#include "supervisor/cluster_migration/migrate.h"
#include "supervisor/definitions/store_setup.h"

namespace easel {
namespace {

Result<Config> cluster_config(const DataFolder& folder) {
  Config config = TRY(load_config(folder.config()));
  if (config.cluster.is_on()) return config;
  return fail(
      "This is a single server. For a cluster, set postgres and nats under [cluster] in {}.",
      folder.config().string());
}

void print_nodes(const Json& nodes) {
  using Line = std::array<std::string, 6>;
  std::vector<Line> lines = {{"NAME", "STATE", "ROLE", "LABELS", "RUNS", "ADMIN"}};
  for (const Json& node : nodes) {
    const std::string labels = join(node.at("labels").get<std::vector<std::string>>(), ",");
    lines.push_back({text_member(node, "name"), text_member(node, "state"),
                     flag_member(node, "isLeader") ? "leader" : "-", labels.empty() ? "-" : labels,
                     to_text(node.at("runs")), text_member(node, "adminUrl")});
  }
  std::array<std::size_t, 6> widths{};
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths.at(i) = std::max(widths.at(i), count_characters(line.at(i)));
  }
  for (const Line& line : lines) {
    std::string text;
    for (std::size_t i = 0; i < line.size(); ++i)
      text += fmt::format("{:<{}}  ", line.at(i), widths.at(i));
    std::cout << trim(text) << '\n';
  }
}

}  // namespace

Result<> show_cluster(const DataFolder& folder, bool as_json) {
  const Config config = TRY(cluster_config(folder));
  const Json status = describe_nodes(*TRY(open_cluster_store(folder, config)), "");
  if (as_json) {
    std::cout << to_pretty_text(status) << '\n';
  } else if (status.at("nodes").empty()) {
    std::cout << "No node is running.\n";
  } else {
    print_nodes(status.at("nodes"));
  }
  TRY(check_nats(config.cluster));
  if (!as_json) std::cout << "\nNATS answers, and has JetStream.\n";
  return {};
}

Result<> migrate_into_cluster(const DataFolder& folder) {
  const MigrationSummary moved = TRY(migrate_to_cluster(folder, TRY(cluster_config(folder))));
  std::cout << fmt::format(
      "Moved the store with {}, {} of your tables, {} and {}.\n"
      "The files here are as they were. Do not serve them alone again: their runs would happen "
      "twice.\n\nStart the first node with:\n  {}\n",
      count_of(moved.unfinished_runs, "unfinished run"), count_of(moved.rows, "row"),
      count_of(moved.cache_entries, "cached value"), count_of(moved.messages, "message"),
      folder.command_line("serve"));
  return {};
}

}  // namespace easel
