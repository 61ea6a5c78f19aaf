#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace easel {

// One line of a durable run's journal. Stores keep these, so the format may only grow.
struct Entry {
  enum class Type {
    start,    // facts: path, slot?, parent, key, type, canvas?, fingerprint, isTransaction?, at
    intent,   // the step is about to write outside the run; facts: isRepeatable?
    changes,  // what the step has changed so far, where others run beside it
    part,     // a result inside the step; facts: name
    end,      // facts: status, ms, and handle, branch? and httpCode?, or failure and error
    restart,  // the run came back into memory
  };

  bool has_values() const { return !output.empty(); }

  Type type = Type::start;
  std::uint32_t step = 0;
  Json facts = Json::object();
  // As prelude/src/libraries/heap writes them: a value, and what changed with it.
  std::string output;
  std::string changes;
};

// Entries travel and are stored in batches.
std::string pack(std::vector<Entry> entries);
std::vector<Entry> unpack(std::string_view batch);

Json encode_failure(const Error& error);
Error decode_failure(const Json& json);

// Both are {inputTokens, outputTokens, costUsd?}, or null.
void add_usage(Json& total, const Json& usage);

}  // namespace easel
