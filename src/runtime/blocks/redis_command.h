#pragma once

#include <vector>

#include "runtime/connectors/kv/key_value_store.h"
#include "runtime/engine/step.h"

namespace easel {

// The Redis command that a script has spelt out. If it may write, that is the step's effect, and a
// durable run has committed its intent by the time this ends.
Task<Result<Command>> prepare_command(Run& run, StepNumber step, std::vector<Value> words);

// A reply as a script gets it. What is not UTF-8 is a Buffer.
Result<Value> reply_value(Realm& realm, const Json& reply);

}  // namespace easel
