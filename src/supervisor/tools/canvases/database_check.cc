#include "supervisor/tools/canvases/database_check.h"

#include <algorithm>
#include <functional>
#include <map>

#include <re2/re2.h>

#include "runtime/blocks/db/db_names.h"
#include "runtime/blocks/registry.h"
#include "supervisor/tools/access/audit.h"

namespace easel {
namespace {

// What one canvas asks of one database.
struct Inquiry {
  struct Place {
    std::string block;
    std::string text;
  };

  void add(Json probe, const Block& block, const std::string& field) {
    if (places.size() >= limits::database_probes_max) return;
    probes.push_back(std::move(probe));
    places.push_back({block.key, block.key + "." + field});
  }

  Json probes = Json::array();
  std::vector<Place> places;    // of each probe
  bool changes_tables = false;  // as it runs, so that nothing can be said beforehand
  Json answer;
};

// By the blocks' `connection`.
using Inquiries = std::map<std::string, Inquiry>;

void add_queries(Checker& checker, const Block& block, const BlockSpec& spec, Inquiry& inquiry) {
  static const RE2 changing(R"((?i)\b(create|alter)\s+(\w+\s+){0,3}(table|view)\b|search_path)");
  for (const auto& [path, source, facts] :
       checker.scripts_in(spec.shape_for(block.data), block.data)
           .value_or(std::vector<PlacedScript>())) {
    inquiry.changes_tables = inquiry.changes_tables || RE2::PartialMatch(source, changing);
    for (const auto& [sql, line] : facts.queries)
      inquiry.add({{"sql", sql}}, block, fmt::format("{} line {}", path, line));
  }
}

Inquiries inquiries_of(Checker& checker, const Canvas& canvas) {
  Inquiries inquiries;
  for (const Block& block : canvas.blocks) {
    const BlockType* type = find_block_type(block.type);
    if (type == nullptr || type->connection_group != "database") continue;
    Inquiry& inquiry = inquiries[text_member(block.data, "connection")];
    for (const auto& [field, table, column] : sql_names_in(block.data))
      inquiry.add({{"table", table}, {"column", column}}, block, field);
    if (!type->own_name.empty()) add_queries(checker, block, *type, inquiry);
  }
  std::erase_if(inquiries, [](const auto& entry) {
    return entry.second.changes_tables || entry.second.probes.empty();
  });
  return inquiries;
}

Task<> ask(Supervisor& server, IntegrationRecord database, Inquiry& inquiry) {
  Json errand = {{"type", "names"},
                 {"integration", server.resolver().definition(database, Environment::development)},
                 {"probes", inquiry.probes}};
  const auto answer = co_await with_deadline(
      server.loop(), Clock::now() + limits::database_check_wait_max,
      server.send_errand(database.project_id, Environment::development, std::move(errand)));
  if (answer && *answer) inquiry.answer = **answer;
}

Forecast row_of(const Inquiries& inquiries, const Block& block) {
  const auto inquiry = inquiries.find(text_member(block.data, "connection"));
  if (inquiry == inquiries.end() || !gives_whole_rows(block.data)) return {};
  Forecast row;
  for (const Json& column :
       member(member(inquiry->second.answer, "columns"), text_member(block.data, "tableName")))
    row.add_field(plain_text(column), {});
  return row;
}

}  // namespace

Task<> check_databases(const Call& call, Json& result) {
  if (call["validate"] == false) co_return;
  const std::optional<Item> item = call.store().items.find(
      result.contains("id") ? text_member(result, "id") : subject_of(call).id);
  if (!item) co_return;
  Checker& checker = call.server.checker();
  const Canvas canvas = call.store().working_copy(*item);
  Inquiries inquiries = inquiries_of(checker, canvas);
  if (inquiries.empty()) co_return;

  TaskGroup asking;
  for (auto& [connection, inquiry] : inquiries) {
    auto database = call.store().integrations.find_by_id_or_name(item->project_id, connection);
    if (database && database->group == "database")
      asking.spawn(ask(call.server, std::move(*database), inquiry));
  }
  co_await until_empty(call.server.loop(), asking);

  // Now that the columns are known, so is what the rows hold.
  Issues issues =
      checker.validate(*item, item->settings, canvas, std::bind_front(row_of, std::cref(inquiries)))
          .issues;
  for (const auto& [connection, inquiry] : inquiries) {
    const Json& gaps = member(inquiry.answer, "gaps");
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      if (gaps[i] != "")
        issues.warn(inquiry.places[i].block, "{}: the development database has {}",
                    inquiry.places[i].text, plain_text(gaps[i]));
    }
  }
  for (Json& issue : issues.to_list()) {
    if (std::ranges::count(member(result, "issues"), issue) == 0)
      result["issues"].push_back(std::move(issue));
  }
}

}  // namespace easel
