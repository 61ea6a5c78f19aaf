#include "supervisor/definitions/publisher.h"

#include "base/text.h"

namespace easel {

std::optional<Publication> Publisher::refresh() {
  // All reading comes first, so that a fault of the store leaves the entries as the workers have
  // them.
  Publication changes;
  for (const Project& project : store_.projects.all())
    changes.projects[project.id] = resolver_.describe(project, environment_);
  const std::map<std::string, std::int64_t> serials = store_.items.serials();
  std::map<std::string, Entry> renewed;
  for (const auto& [id, serial] : serials) {
    const auto known = entries_.find(id);
    if (known != entries_.end() && known->second.serial == serial) continue;
    const std::optional<Item> item = store_.items.find(id);  // another node may have deleted it
    renewed[id] = {serial, item ? unit_of(*item) : Json()};
  }

  for (auto& [id, entry] : renewed) {
    if (entry.unit != entries_[id].unit) changes.units[id] = entry.unit;
    entries_[id] = std::move(entry);
  }
  for (const auto& [id, entry] : entries_) {
    if (!serials.contains(id)) changes.units[id] = nullptr;
  }
  std::erase_if(entries_, [&](const auto& entry) { return !serials.contains(entry.first); });

  if (changes.units.empty() && changes.projects == projects_) return std::nullopt;
  projects_ = changes.projects;
  return changes;
}

Publication Publisher::everything() const {
  Publication publication{.projects = projects_};
  for (const auto& [id, entry] : entries_) {
    if (!entry.unit.is_null()) publication.units[id] = entry.unit;
  }
  return publication;
}

Json Publisher::unit_of(const Item& item) {
  const bool is_production = environment_ == Environment::production;
  const bool is_switched_off = member(item.fields, switch_name(environment_)) == false;
  // A durable run brings its own snapshot.
  if (is_switched_off || rules_of(item.kind).is_durable || (is_production && !item.is_promoted()))
    return nullptr;

  Unit unit{item.project_id, item.kind, item.name, item.settings};
  std::int64_t revision = item.good_revision;
  if (is_production) {
    const Version version = store_.live_version(item).value();
    unit.settings = version.settings;
    revision = version.revision;
  }
  unit.canvas = store_.revisions.canvas(item.id, revision);
  Validation compiled = checker_.compile(item.kind, unit.canvas);
  if (compiled.issues.has_errors()) {
    log::error("{} cannot run in {}: {}", item.name, name_of(environment_),
               join(compiled.issues.error_messages(), " "));
    return nullptr;
  }
  unit.scripts = std::move(compiled.scripts);
  unit.row_fields = std::move(compiled.row_fields);
  if (item.kind == Kind::route)
    unit.validators = checker_.compile_validators(unit.settings).value();
  if (flag_member(item.fields, is_production ? "recordExecution" : "devRecordExecution"))
    unit.recorded_as = {{"revision", revision}, {"version", is_production ? item.live_version : 0}};
  return encode(unit);
}

}  // namespace easel
