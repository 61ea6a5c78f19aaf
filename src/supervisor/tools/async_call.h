#pragma once

#include "supervisor/tools/call.h"
#include "supervisor/tools/services.h"

namespace easel {

// A call on the event loop, for a tool that waits for a worker or a run. It reaches the store by
// jobs, each of which is a function of a Call. JobRunner says what those may capture.
struct AsyncCall : ToolCall {
  AsyncCall(ToolCall call, const Services& its_services)
      : ToolCall(std::move(call)), services(its_services) {}

  template <class Job>
  auto run_on(const JobRunner& runner, Job job) const {
    const ToolCall& call = *this;
    return runner(
        [call, job = std::move(job)](Session& session) { return job(Call(call, session)); });
  }

  auto read(auto job) const { return run_on(services.sessions.read, std::move(job)); }
  auto edit(auto job) const { return run_on(services.sessions.edit, std::move(job)); }
  auto write(auto job) const { return run_on(services.sessions.write, std::move(job)); }
  // For a job that changes a run.
  auto commit(auto job) const { return run_on(services.runs.committer().commit, std::move(job)); }

  const Services& services;
};

}  // namespace easel
