#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/members.h"

namespace easel {

struct RunSource {
  std::string kind;    // "job" for a queued custom block, and otherwise "trigger"
  std::string source;  // such as "schedule", "nats" or "internal"

  EASEL_MEMBERS(kind, source)
};

// All that a durable run starts with. The store keeps it, and each attempt and retry reuses it.
struct RunStart {
  // With one event, which is received now.
  static RunStart of(Json input, RunSource trigger);

  Json input;                  // with several events, the list of their payloads
  std::optional<Json> params;  // of a queued custom block
  RunSource trigger;
  std::vector<Json> events;        // each one's `meta`, as scripts read it
  std::vector<std::string> rerun;  // the blocks that a resume repeats although they succeeded
  bool has_connection = false;     // to the queue that its events came from
  // By an event's index: what QueueMessage::binary says of it.
  std::map<std::string, Json> binary;

  // The first run of a line of resumes, whose idempotency keys they all share.
  std::string origin_id;
  bool repeats_doubts = false;  // of the run that it resumes

  EASEL_MEMBERS(input, params, trigger, events, rerun, has_connection, binary, origin_id,
                repeats_doubts)
};

// The `meta` of an event that is received now.
Json new_event(const std::string& source);

}  // namespace easel
