#pragma once

#include <functional>
#include <string>

#include "model/schema/schema.h"
#include "supervisor/supervisor.h"

namespace easel {

struct Tool;

// One call of a tool, whose arguments have the declared shape. It finds only what its caller may
// see, so a tool that looks things up through it needs no check of its own.
struct Call {
  Store& store() const { return server.store(); }

  // The argument, or its default, or null.
  const Json& operator[](std::string_view name) const;
  // Only what was sent, or nullptr: a default must not overwrite what is stored.
  const Json* sent(const Field& field) const;
  bool has(std::string_view name) const { return !(*this)[name].is_null(); }
  // "" where the argument is absent.
  const std::string& text(std::string_view name) const;
  std::int64_t integer(std::string_view name) const { return (*this)[name].get<std::int64_t>(); }
  bool flag(std::string_view name) const { return (*this)[name] == true; }
  Kind kind() const;
  Environment environment() const;
  PageRequest page() const { return {integer("page")}; }

  std::vector<Project> visible_projects() const;
  // The one that `projectId` names, or else the only one that the caller sees.
  Result<Project> project() const;
  // The project that `projectId` names, or else the caller's own, which is "" for all.
  Result<std::string> project_scope() const;
  // True if the caller sees that project, and `projectId` names no other.
  bool reaches(const std::string& project_id) const;
  Result<Item> item(Kind kind, const std::string& id) const;
  // The item that a target_argument() names.
  Result<Item> target(std::string_view name = "target") const;
  // The item that the arguments `kind` and `id` name.
  Result<Item> item() const { return item(kind(), text("id")); }
  // Its version that the argument `versionId` names.
  Result<Version> version_of(const Item& item) const;

  Supervisor& server;
  const Tool& tool;
  Token caller;
  Json arguments;
  std::string approval_id;  // where a person has approved this call
  mutable bool is_audited = false;
};

// A change that production would notice, as the person who approves it is shown it. The approval
// lapses if this would come out differently.
struct Change {
  std::string project_id;
  std::string message;
  // A digest of the production value that goes, which the message cannot show.
  std::string replaced;
  std::string item_id;  // of the canvas that it concerns, if any
  Json evidence;        // more members for list_approvals: what the message says, as data
  // For whoever asked, where production's secrets are masked in `message`. Only admins see that.
  std::string unmasked_message;
};

inline Change change_to(const Item& item, std::string message) {
  return {.project_id = item.project_id, .message = std::move(message), .item_id = item.id};
}

using Review = Result<std::optional<Change>>;

// One operation of the server. MCP, /api/tools, the command line and the reference page all derive
// from this.
struct Tool {
  // `runs` can do anything, through the run, but changes nothing that workers must be told of.
  enum class Effect { reads, writes, destroys, runs };

  Shape arguments_shape() const { return shape::object(arguments); }
  bool changes_definitions() const {
    return effect == Effect::writes || effect == Effect::destroys;
  }

  std::string name;
  std::string description;  // an agent pays for each word
  Role role = Role::viewer;
  Effect effect = Effect::reads;
  std::vector<Field> arguments;

  // Runs in one transaction, which a failure rolls back. Text is the result as it stands.
  std::function<Result<Json>(const Call&)> run;
  // In place of `run`, for a tool that waits.
  std::function<Task<Result<Json>>(const Call&)> run_async;

  // Work that must come before the review. It goes on with run_or_defer(), at once or later.
  std::function<Task<Result<Json>>(const Call&)> lead_up;
  // Adds to the result, once the tool's work is committed.
  std::function<Task<>(const Call&, Json& result)> follow_up;
  // For a tool that can touch production: what this call would change there, if anything. Below
  // the admin role, such a call waits for approval.
  std::function<Review(const Call&)> review;
  // Gives more members for the answer to a call that has to wait.
  std::function<Result<Json>(const Call&, const Approval&)> on_deferred;
  // It waits for the release turn, so that no migration is under way while it runs.
  bool is_release_step = false;
  // It changes nothing that other tools read, or has an event of its own. Others send `change`.
  bool is_quiet = false;
};

// Runs the tool itself, with no check and no approval.
Task<Result<Json>> perform(const Call& call);

// Arguments that many tools share.
Field project_argument();
Field page_argument();
Field kind_argument();
Field target_argument(std::string name = "target");
Field environment_argument();
// For the editor: `format: "json"` gives declarations as data.
Field format_argument();

// `rows` is what the store gave for the request, with its one row too many.
Json page_result(PageRequest page, Json rows);
// The same from the whole list.
Json page_of(PageRequest page, const Json& all);

// In lower case, with - between its words.
std::string slug_of(std::string_view name);
// Sentences about what a save has taken, though it has no effect.
using Warnings = std::vector<std::string>;
// `{id}`, with `warnings` if there are any.
Json saved(const Json& id, const Warnings& warnings);
// null for "".
Json text_or_null(const std::string& text);
Failure not_found(std::string_view what);

}  // namespace easel
