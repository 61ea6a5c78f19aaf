#pragma once

#include <variant>

#include "base/clock.h"
#include "base/error.h"
#include "base/json.h"
#include "base/members.h"

namespace easel {

// What a durable run's journal is made of. It holds what the run asked of the world and what the
// world answered, and all else is computed again. Stores keep these, as base/packing.h describes.

// A pass is one execution of the canvas from its start. Its steps and its calls are each numbered
// from 1, in the order of their start.
using StepNumber = std::uint32_t;
using CallNumber = std::uint32_t;

// Names a call among all passes of a journal.
struct CallId {
  auto operator<=>(const CallId&) const = default;

  std::uint32_t pass = 0;
  CallNumber call = 0;

  EASEL_MEMBERS(pass, call)
};

enum class StepStatus {
  running,
  succeeded,
  failed,
  failed_inside,  // a step within it failed
  did_nothing,    // it succeeded, though its write failed
  denied,
  cancelled,
  skipped,
  in_doubt,
};

enum class CallKind {
  read,
  paid_read,  // a model's answer
  write,
  statement,  // SQL that says for itself whether it writes
  row_write,  // SQL that Easel has made, and that writes
  begin,
  commit,
  rollback,
  wait,  // the run may leave memory during these three
  event,
  gate,
  timer,
  weak_timer,  // the run does not stay for it
  turn,        // the run lets others go first
};

inline bool always_writes(CallKind kind) {
  return kind == CallKind::write || kind == CallKind::row_write;
}

enum class Outcome {
  done,
  failed,   // it surely had no effect, or the other side said that it failed
  unknown,  // it may have had one
};

struct PassStart {
  std::string run_id;  // a resume copies the passes of other runs
  std::int64_t generation = 0;
  // It follows a crash inside a transaction, and is no new attempt.
  bool is_restart = false;
  std::vector<std::string> rerun;
  bool repeats_doubts = false;  // a person has seen them, and has resumed the run all the same

  EASEL_MEMBERS(run_id, generation, is_restart, rerun, repeats_doubts)
};

// How the steps within a block count for a later pass.
enum class BlockRole { plain, tries, transaction };

// It comes before a block's first step. Blocks are numbered from 0 in this order.
struct BlockEntry {
  std::string canvas;  // empty for the run's own
  std::string key;
  std::string type;
  std::string fingerprint;
  BlockRole role = BlockRole::plain;

  EASEL_MEMBERS(canvas, key, type, fingerprint, role)
};

struct StepStart {
  std::uint32_t block = 0;
  StepNumber parent = 0;
  std::int64_t round = 0;
  std::int64_t row = 0;  // its place in the run's list of steps
  Timestamp at;

  EASEL_MEMBERS(block, parent, round, row, at)
};

struct StepEnd {
  StepNumber step = 0;
  StepStatus status = StepStatus::running;
  std::int64_t clock_reads = 0;

  EASEL_MEMBERS(step, status, clock_reads)
};

struct CallStart {
  StepNumber step = 0;
  CallKind kind = CallKind::read;
  std::string fingerprint;
  std::string identity;          // the fingerprint without credentials, if the request has any
  std::string summary;           // the start of the request, for people
  CallNumber transaction = 0;    // the call that began it
  std::int64_t clock_reads = 0;  // of its step so far
  std::string variables;         // their digest, at a wait
  std::string key;               // the idempotency key that Easel has added to it

  EASEL_MEMBERS(step, kind, fingerprint, identity, summary, transaction, clock_reads, variables,
                key)
};

// The call's answer has reached the canvas, or the canvas has cancelled the call.
struct CallEnd {
  CallNumber call = 0;
  bool is_cancelled = false;
  Outcome outcome = Outcome::done;
  // A large answer has a digest, and is stored only with the first entry that has that digest.
  std::string answer;
  std::string digest;
  std::optional<CallId> kept_from;

  EASEL_MEMBERS(call, is_cancelled, outcome, answer, digest, kept_from)
};

// The step's clock has a new time, from that read on.
struct ClockReading {
  StepNumber step = 0;
  std::int64_t read = 0;
  Timestamp time;

  EASEL_MEMBERS(step, read, time)
};

// What the world answers at once: random bytes, app config and facts of the run.
struct Reading {
  StepNumber step = 0;
  std::string name;
  std::string value;

  EASEL_MEMBERS(step, name, value)
};

// The run's turn was over at that one of the places where it asks, counted from the last answer.
struct TurnEnd {
  std::int64_t checkpoint = 0;

  EASEL_MEMBERS(checkpoint)
};

// A failure that need not happen again, such as a limit that struck.
struct LocalFailure {
  std::int64_t check = 0;
  Error error;

  EASEL_MEMBERS(check, error)
};

// The last two stand outside the order in which the canvas runs.

// The write is about to go out.
struct WriteIntent {
  CallNumber call = 0;
  std::string commit_mark;  // by which its database can say whether it committed

  EASEL_MEMBERS(call, commit_mark)
};

// What became of a write whose answer never reached the canvas. Without an answer, a person has
// said so.
struct Settlement {
  CallId call;
  Outcome outcome = Outcome::done;
  std::string answer;
  std::optional<Json> step_output;
  std::string heap_path;  // in place of `call`, for a step of a journal in store format 6

  EASEL_MEMBERS(call, outcome, answer, step_output, heap_path)
};

using Entry = std::variant<PassStart, BlockEntry, StepStart, StepEnd, CallStart, CallEnd,
                           ClockReading, Reading, TurnEnd, LocalFailure, WriteIntent, Settlement>;

}  // namespace easel
