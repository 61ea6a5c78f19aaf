#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of recording_tools.cc do.

Task<Result<Json>> after_recordings_are_stored(const AsyncCall& call);
Result<Json> list_recordings(const Call& call);
Result<Json> get_recording(const Call& call);

}  // namespace easel
