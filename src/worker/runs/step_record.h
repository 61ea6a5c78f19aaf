#pragma once

#include "runtime/engine/step.h"
#include "worker/runs/earlier_step.h"

namespace easel {

struct StepRecord {
  std::string slot() const;
  // Marks the error as this step's.
  Error blame(Error error) const;

  StepRef parent;
  const Node* node = nullptr;
  const Plan* plan = nullptr;
  const BlockEntry* block = nullptr;
  StepNumber number = 0;
  std::int64_t round = 0;
  bool is_repeatable = false;
  bool is_in_a_loop = false;
  bool uses_its_key = false;  // a script has asked for the idempotency key
  bool has_children = false;
  bool has_ended = false;
  bool did_nothing = false;

  StepRow row;
  // A step that a later attempt takes over has its row already.
  bool is_listed = true;

  std::optional<EarlierStep> earlier;
  bool has_calls = false;
  bool has_kept_answers = false;
  bool has_fresh_answers = false;
  // Where its last answer came from.
  enum class Source { world, replay, earlier_pass } last_source = Source::world;
  std::optional<Json> settled_output;  // what a person has given as its output

  std::int64_t clock_reads = 0;
  Timestamp last_time;
  std::map<std::string, std::string> readings;
};

// The outcome of a step whose output a person has given.
Result<Next> settled_outcome(const Step& step, const Json& output, Result<Next> computed);

Failure key_has_another_type(const std::string& old_type, const Node& node);

}  // namespace easel
