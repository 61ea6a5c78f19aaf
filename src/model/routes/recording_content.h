#pragma once

// Recordings are written far more often than read, so they are stored in the form that is cheapest
// to write:
//
//   {query, params, headers, body, reply, error?, childRuns?, values, spans}
//
// The first three are lists of [name, value]. Each of `values` is JSON as a text, so that one which
// cannot be parsed spoils no other. A body, input or output is its place in that list, or -1. A
// span is
//
//   [parent, startUs, durationUs, input, output, isCut, hasEnded, isMocked,
//    key, type, name, path, canvas, branch, error]

#include "base/clock.h"
#include "base/json.h"

namespace easel {

// `{metadata, spans, childRuns}`, as get_recording shows them, but with each value still a text.
// The caller's credentials are masked.
Result<Json> expand_recording(std::string_view content, Timestamp started_at);

}  // namespace easel
