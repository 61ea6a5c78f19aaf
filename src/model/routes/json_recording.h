#pragma once

// A recording in store format 6:
//
//   {query, params, headers, body, reply, error?, childRuns?, values, spans}
//
// The first three are lists of [name, value]. Each of `values` is JSON as a text. A body, input or
// output is its place in that list, or -1. A span is a list, with its parent counted from 1.

#include "model/routes/recording_content.h"

namespace easel {

inline bool is_json_recording(std::string_view stored) { return stored.starts_with('{'); }

Result<RecordingContent> read_json_recording(std::string_view stored, Timestamp started_at);

}  // namespace easel
