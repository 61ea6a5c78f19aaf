#pragma once

// What a worker's runs ask of the supervisor. Any question may get an error instead.

namespace easel {

namespace question {

// {id}: the canvases that a run has pinned, as {root, units, flows}.
inline constexpr const char* snapshot = "snapshot";
// {runId, batch, timeUsedMs}: answered once the batch is on disk.
inline constexpr const char* journal = "journal";
// {runId, step, key, message, timeoutMs, editable}: opens the gate unless it is open, and gives
// {id, status, text, reason}.
inline constexpr const char* gate = "gate";
// {projectId, runId, kind, target, input, ...}: gives {id} once the new run is on disk.
inline constexpr const char* start = "start_run";
// {projectId, runId, id}: cancels a later start.
inline constexpr const char* unschedule = "unschedule";
// {projectId, runId, runKey}: cancels the runs with that key which came before this one.
inline constexpr const char* stop = "stop_runs";
// {runId, method, error}: a method of `trigger.connection`.
inline constexpr const char* connection = "connection";
// {text}
inline constexpr const char* telegram = "telegram";

}  // namespace question

}  // namespace easel
