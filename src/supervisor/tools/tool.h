#pragma once

#include <functional>

#include "base/task.h"
#include "supervisor/tools/arguments.h"
#include "supervisor/tools/call.h"
#include "supervisor/tools/refusals.h"
#include "supervisor/tools/results.h"

namespace easel {

struct AsyncCall;

// A change that production would notice, as the person who approves it is shown it. The approval
// lapses if this would come out differently.
struct Change {
  std::string project_id;
  std::string message;
  // A digest of the production value that is replaced, which the message cannot show.
  std::string replaced;
  std::string item_id;  // of the canvas that it concerns, if any
  Json evidence;        // more members for list_approvals: what the message says, as data
  // The message with production's secrets left in, for the token that asked. Admins see `message`.
  std::string unmasked_message;
};

inline Change change_to(const Item& item, std::string message) {
  return {.project_id = item.project_id, .message = std::move(message), .item_id = item.id};
}

using Review = Result<std::optional<Change>>;

// One operation of the server. MCP, /api/tools, the command line, the reference page and the
// editor's types all derive from this.
struct Tool {
  // `runs` can do anything, through the run, but changes nothing that workers must be told of.
  enum class Effect { reads, writes, destroys, runs };

  Schema arguments_schema() const { return schema::object(arguments); }
  bool changes_definitions() const {
    return effect == Effect::writes || effect == Effect::destroys;
  }

  std::string name;
  std::string description;  // an agent pays for each word
  Role role = Role::viewer;
  Effect effect = Effect::reads;
  std::vector<Field> arguments;
  Schema result;  // of a call that needs no approval

  // Runs in one transaction, off the event loop. A failure rolls it back. Text is the result as it
  // stands.
  std::function<Result<Json>(const Call&)> run;
  // In place of `run`, for a tool that waits.
  std::function<Task<Result<Json>>(const AsyncCall&)> run_async;
  // Work that must come before the review. It goes on with run_or_defer(), at once or later.
  std::function<Task<Result<Json>>(const AsyncCall&)> before_review;
  // Adds to the result, once the tool's work is committed.
  std::function<Task<>(const AsyncCall&, Json& result)> follow_up;

  // For a tool that can touch production: what this call would change there, if anything. Below
  // the admin role, such a call waits for approval.
  std::function<Review(const Call&)> review;
  // Gives more members for the answer to a call that has to wait.
  std::function<Result<Json>(const Call&, const Approval&)> on_deferred;

  // It holds the release lock, so that no migration is under way while it runs.
  bool is_release_step = false;
  // It calls audit() itself, in the transaction that counts, or not at all if it changed nothing.
  bool audits_itself = false;
  // It sends no `change` event, since it changes nothing that other tools read, or has an event of
  // its own.
  bool is_quiet = false;
};

}  // namespace easel
