import { formatLog } from "./format";
import { startOfJson } from "./json-prefix";

export class ValidationError extends Error {
  // The name is set explicitly, because the minifier renames the class.
  static override readonly name = "ValidationError";

  constructor(readonly payload?: unknown) {
    super("Validation failed");
    this.name = ValidationError.name;
  }
}

interface Thrown {
  name?: unknown;
  message?: unknown;
  cause?: unknown;
  stack?: unknown;
  sqlState?: unknown;
  response?: { headers?: Record<string, unknown>; status?: unknown; data?: unknown };
}

const stackFramesMax = 10;

/** Matches a stack frame as the engine writes it: `name@source:line:column`. */
const framePattern = /^([^@]*)@(.+):(\d+):\d+$/;

/** The engine quotes the compiled code, in which variables are properties of the scope. */
const quotedCode = /\((?:In|evaluating|near) '/;
const scopePrefix = /\bglobalThis\$*\./g;

function messageOf(thrown: unknown): string {
  const { name, message } = (thrown ?? {}) as Thrown;
  if (typeof message !== "string") return formatLog(thrown);
  if (message === "") return typeof name === "string" ? name : formatLog(thrown);
  return quotedCode.test(message) ? message.replace(scopePrefix, "") : message;
}

/** Columns are left out, because those of the compiled code differ from the user's. */
function userFrames(stack: unknown): string | undefined {
  if (typeof stack !== "string") return undefined;
  const frames: string[] = [];
  let previous = "";
  for (const text of stack.split("\n")) {
    const [, name, source, line] = framePattern.exec(text) ?? [];
    // Until its first await, an async function has a second frame, at the line where it starts.
    const isRepeat = previous === `${name}@${source}`;
    previous = `${name}@${source}`;
    if (!source || source.startsWith("easel:") || isRepeat) continue;
    frames.push(name ? `at ${name} (${source}:${line})` : `at ${source}:${line}`);
  }
  return frames.slice(0, stackFramesMax).join("\n") || undefined;
}

/** A payload that JSON cannot hold is given as text. */
function payloadOf({ payload }: ValidationError): unknown {
  try {
    return JSON.stringify(payload) === undefined ? null : payload;
  } catch {
    return formatLog(payload);
  }
}

function retryAfterOf({ name, response }: Thrown): string | undefined {
  const header = name === "HttpClientError" ? response?.headers?.["retry-after"] : undefined;
  return typeof header === "string" ? header : undefined;
}

/** Mirrors `error_body_bytes_max` of the server. */
const bodyCharsMax = 64 * 1024;

/** Returns the status and the JSON of the body, if `httpClient` threw for an answer. */
function answerOf({ name, response }: Thrown): {
  status?: unknown;
  body?: string;
  isUnanswered?: boolean;
} {
  if (name !== "HttpClientError") return {};
  if (!response) return { isUnanswered: true };
  const body = startOfJson(response.data, bodyCharsMax).slice(0, bodyCharsMax);
  return { status: response.status, body };
}

const errorTypes = [ValidationError, TypeError, RangeError, ReferenceError, SyntaxError, URIError];

/** A script can put private data in an error's name or stack, so this copies no text from them. */
function kindOf(thrown: unknown): string {
  if (!(thrown instanceof Error)) return "Error";
  const name = errorTypes.find((type) => thrown instanceof type)?.name ?? "Error";
  const [, line] = /^[^\n]*:(\d{1,6})\)?$/m.exec(userFrames(thrown.stack) ?? "") ?? [];
  return line ? `${name} on line ${line}` : name;
}

/** Returns JSON: the members of the host's `Error`. Never throws. */
export function describeError(thrown: unknown): string {
  try {
    const error = (thrown ?? {}) as Thrown;
    return JSON.stringify({
      message: messageOf(thrown),
      kind: kindOf(thrown),
      cause: error.cause == null ? undefined : messageOf(error.cause),
      stack: userFrames(error.stack),
      payload: thrown instanceof ValidationError ? payloadOf(thrown) : undefined,
      retryAfter: retryAfterOf(error),
      sqlState: typeof error.sqlState === "string" ? error.sqlState : undefined,
      ...answerOf(error),
    });
  } catch {
    return '{"message":"The script threw a value that cannot be read"}';
  }
}
