#include "runtime/blocks/host/commands.h"

#include "runtime/engine/flow_text.h"
#include "runtime/engine/runtime.h"

namespace easel {

// A signal says nothing of what the program had done by then.
Outcome outcome_of(const ProgramEnd& end) {
  if (end.succeeded()) return Outcome::done;
  return end.how.starts_with("exited") ? Outcome::failed : Outcome::unknown;
}

Task<Result<Next>> run_command(const Step& step, std::string name, Program program) {
  Host& host = step.run.runtime().host();
  CallRequest call = step.describe(CallKind::write, "{}\n{}\n\n{}",
                                   step.node.type == "action" ? name : join(program.command, " "),
                                   to_text(Json(program.environment)), program.input);
  program.environment.insert(host.settings().environment.begin(),
                             host.settings().environment.end());
  program.folder = host.settings().workroot;

  const ProgramEnd end =
      CO_TRY(co_await step.run.call(step.record, std::move(call), host.run(std::move(program))));
  if (!end.succeeded()) co_return end.failure(name, step.run.mask().apply(end.error_output));
  co_return clipped(step, end.output, {Clip::Keep::last});
}

}  // namespace easel
