import type { LogLevel, RunId } from "../host";
import { host } from "../linked";
import { formatLog } from "./format";

/** Replaces placeholders such as `%s` in the first argument with the arguments after it. */
function fillPlaceholders(args: unknown[]): unknown[] {
  const [template, ...rest] = args;
  if (typeof template !== "string" || rest.length === 0) return args;
  const filled = template.replace(/%[sdifjoO%]/g, (placeholder) => {
    if (placeholder === "%%") return "%";
    return rest.length > 0 ? formatLog(rest.shift()) : placeholder;
  });
  return [filled, ...rest];
}

function write(run: RunId, level: LogLevel, args: unknown[]): void {
  host.log(run, level, args.map(formatLog).join(" "));
}

export function makeLogger(run: RunId) {
  return {
    logInfo: (...args: unknown[]) => write(run, "info", args),
    logWarn: (...args: unknown[]) => write(run, "warn", args),
    logError: (...args: unknown[]) => write(run, "error", args),
  };
}

export function makeConsole(run: RunId) {
  const info = (...args: unknown[]) => write(run, "info", fillPlaceholders(args));
  return {
    log: info,
    info,
    debug: info,
    trace: info,
    dir: (value: unknown) => info(value),
    table: (value: unknown) => info(value),
    warn: (...args: unknown[]) => write(run, "warn", fillPlaceholders(args)),
    error: (...args: unknown[]) => write(run, "error", fillPlaceholders(args)),
    assert(condition: unknown, ...args: unknown[]): void {
      if (!condition) write(run, "error", ["Assertion failed", ...fillPlaceholders(args)]);
    },
  };
}
