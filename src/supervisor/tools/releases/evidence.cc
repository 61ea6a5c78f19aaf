#include "supervisor/tools/releases/evidence.h"

#include <span>

#include "base/text.h"
#include "model/canvas/diff.h"
#include "model/suites/suite.h"
#include "supervisor/tools/items/items.h"
#include "supervisor/tools/items/route_paths.h"
#include "supervisor/tools/releases/test_gates.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {
namespace {

std::string headline(const Call& call, const Proposal& proposal,
                     const std::vector<Item>& affected) {
  const Item& item = proposal.item;
  const Version& version = proposal.version;
  std::string text =
      fmt::format("{} the {}", proposal.is_rollback ? "Roll back" : "Promote", mention(item));
  if (item.kind == Kind::route) text += fmt::format(" ({})", method_and_path(*version.settings));
  text += fmt::format(" to v{}, {}. ", version.number, to_text(version.title));
  text += item.is_promoted() ? fmt::format("It replaces v{} in production.", item.live_version)
                             : "It is new in production.";

  std::vector<std::string> users;
  for (const Item& user : std::span(affected).subspan(1)) users.push_back(mention(user));
  if (!users.empty()) text += fmt::format(" That changes {}.", join(users, ", "));
  Outline outline;
  outline.add(call.store().canvas_of(version));
  outline.add_chains(*version.settings);
  const std::string host_block =
      call.session.checker().call_graph(item.project_id).host_block_behind(outline);
  if (!host_block.empty())
    text += fmt::format(" It acts as the server's user, through {}.", host_block);
  if (call.has("note")) text += fmt::format(" Note: {}", to_text(call["note"]));
  return text;
}

// What has been done to the suite's setup, loader and teardown since the target's last promotion.
// It notes the last editor in the suite.
void add_helper_changes(Session& session, TestSuite& suite, Json& diff) {
  Store& store = session.store();
  const std::vector<Deployment> releases = store.deployments.of_item(suite.target_id, "live");
  if (releases.empty() || suite.is_deleted) return;
  for (const auto& [role, id] : suite.fields->helper_ids()) {
    const Item helper = store.items.find(id).value();
    const std::optional<std::int64_t> then =
        store.revisions.newest_at(id, releases.front().created_at);
    if (!then || then == helper.revision) continue;
    for (Json& change : diff_canvases(store.revisions.canvas(id, *then), store.working_copy(helper),
                                      session.checker().catalog(helper.project_id))) {
      change["key"] = fmt::format("{} {}", role, text_member(change, "key"));
      diff.push_back(std::move(change));
      suite.changed_by = store.revisions.page(id, {}).front().author;
    }
  }
}

// Since the last promotion of each one's target.
Json suite_changes(Session& session, const std::vector<Item>& affected) {
  Json changes = Json::array();
  for (const Item& target : affected) {
    for (TestSuite& suite : session.store().suites.with_deleted(target.id)) {
      Json diff = diff_settings(suite.baseline, suite.fields.json());
      add_helper_changes(session, suite, diff);
      if (diff.empty() && !suite.is_new && !suite.is_deleted) continue;
      const char* change = diff.empty() ? "added" : "changed";
      changes.push_back({{"testSuiteId", suite.id},
                         {"name", suite.name},
                         {"targetName", target.name},
                         {"change", suite.is_deleted ? "deleted" : change},
                         {"by", suite.changed_by},
                         {"diff", suite.is_deleted ? Json::array() : diff}});
    }
  }
  return changes;
}

// Users' text is indented, so that none of its lines can pass for one of the server's.
std::string indented(std::string_view text) {
  return "\n    " + replace_all(replace_all(text, "\r", ""), "\n", "\n    ");
}

std::string section(std::string_view title, const std::string& lines) {
  const bool is_cut = count_characters(lines) > limits::approval_section_chars_max;
  return fmt::format("\n\n{}:{}{}", title, shorten(lines, limits::approval_section_chars_max),
                     is_cut ? "\nThe editor shows the rest." : "");
}

std::string in_words(const Json& evidence) {
  std::string gates;
  for (const Json& each : evidence.at("gates"))
    gates += fmt::format("\n- {} {}: {}", text_member(each, "gate"), text_member(each, "status"),
                         replace_all(text_member(each, "message"), "\n", " "));
  std::string suites;
  for (const Json& each : evidence.at("suites")) {
    suites += fmt::format("\n- {} was {} by {}", to_text(each.at("name")),
                          text_member(each, "change"), to_text(each.at("by")));
    if (!each.at("diff").empty()) suites += indented(diff_in_words(each.at("diff")));
  }
  const Json& diff = evidence.at("diff");
  std::string text = section("Changes", diff.empty() ? " none." : "\n" + diff_in_words(diff)) +
                     section("Gates", gates);
  if (!suites.empty()) text += section("Test suites since the last promotion", suites);
  for (const Json& each : evidence.at("migrations"))
    text += fmt::format("\n\nIt first runs the migration {} on {}:{}", to_text(each.at("name")),
                        to_text(each.at("integration")), indented(text_member(each, "sql")));
  return text;
}

Json version_mark(const std::optional<Version>& version) {
  return version ? Json{{"versionId", version->id},
                        {"versionNumber", version->number},
                        {"title", version->title}}
                 : Json();
}

}  // namespace

Json migration_list(const std::vector<MigrationPlan>& plans) {
  Json list = Json::array();
  for (const auto& [integration, migrations] : plans) {
    for (const Migration& migration : migrations) {
      if (!migration.is_in_production)
        list.push_back({{"integration", integration.name},
                        {"name", migration.name},
                        {"sql", script_for(integration, migration)}});
    }
  }
  return list;
}

Schema pending_migrations_schema() {
  return schema::list(schema::titled(
      "PendingMigration",
      schema::object({required("integration", schema::text()), required("name", schema::text()),
                      required("sql", schema::text())})));
}

Change describe_proposal(const Call& call, const Proposal& proposal) {
  const std::vector<Item> affected = affected_items(call.store(), proposal.item);
  const std::string summary = headline(call, proposal, affected);
  Json evidence = {{"release",
                    {{"action", proposal.is_rollback ? "rollback" : "promote"},
                     {"summary", summary},
                     {"from", version_mark(call.store().live_version(proposal.item))},
                     {"to", version_mark(proposal.version)}}},
                   {"diff", proposal.diff},
                   {"gates", json_of(proposal.gates)},
                   {"migrations", migration_list(proposal.migrations)},
                   {"suites", suite_changes(call.session, affected)}};
  Change change = change_to(proposal.item, summary + in_words(evidence));
  change.evidence = std::move(evidence);
  return change;
}

}  // namespace easel
