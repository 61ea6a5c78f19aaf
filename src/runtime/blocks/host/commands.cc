#include "runtime/blocks/host/commands.h"

#include "runtime/engine/flow_text.h"
#include "runtime/engine/runtime.h"

namespace easel {

Task<Result<Next>> run_command(const Step& step, std::string name, Program program) {
  Host& host = step.run.runtime().host();
  program.environment.insert(host.settings().environment.begin(),
                             host.settings().environment.end());
  program.folder = host.settings().workroot;
  CO_TRY(co_await step.before_effect());
  const ProgramEnd end = CO_TRY(co_await host.run(std::move(program)));
  if (!end.succeeded()) co_return end.failure(name, step.run.mask().apply(end.error_output));
  co_return clipped(step, end.output, {Clip::Keep::last});
}

}  // namespace easel
