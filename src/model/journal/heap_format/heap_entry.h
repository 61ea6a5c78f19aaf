#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace easel {

// One line of a journal in store format 6, which kept each step's output and its changes to the
// variables. Easel only reads these.
struct HeapEntry {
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
  // As prelude/src/libraries/heap reads them: a value, and what changed with it.
  std::string output;
  std::string changes;
};

// A batch of these is a flat MessagePack list, with five items for each.
std::vector<HeapEntry> unpack_heap_entries(std::string_view batch);

Error decode_failure(const Json& json);

}  // namespace easel
