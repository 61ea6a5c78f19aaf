#pragma once

namespace easel {

inline constexpr const char* reaper_command = "reaper";

// The whole life of the process that stands between a worker and one program. It outlives a worker
// that is killed, and then ends the program with all its descendants, which nothing else could.
//
// Descriptors 0 to 2 are the program's. On 3 it reads {command, environment, folder}. On 4 it
// writes {how} or {error, isMissing}, and it stops the program once nobody reads there.
[[noreturn]] void run_reaper();

}  // namespace easel
