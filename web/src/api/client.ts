import { parseJson, toJsonText } from "./json";
import { FIXED_ARGUMENTS, type Answer, type Tool } from "./results";
import { reworded, rewordedResult } from "./rewording";
import { isSignedInWith, useSession } from "./session";
import type { ErrorCode, Problem, Refusal } from "./types";

const UNREACHABLE = 0;

/** Spread this into a call's arguments so that the call is not limited to the open project. */
export const EVERY_PROJECT = { projectId: undefined };

/** An error that the server returned, or a failure to reach the server. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly code?: ErrorCode,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }

  get isUnreachable(): boolean {
    return this.status === UNREACHABLE || this.status >= 502;
  }
}

/** The server's problems with the arguments of a call, if that is what `error` is about. */
export function problemsOf(error: unknown): Problem[] {
  return error instanceof ApiError ? error.problems : [];
}

async function refusalOf(response: Response): Promise<ApiError> {
  // A proxy in front of the server answers in its own way.
  const body: Partial<Refusal> = await response.json().catch(() => ({}));
  const { message = `The server answered ${response.status}.`, code, problems } = body;
  const reasons = problems?.map((problem) => ({ ...problem, reason: reworded(problem.reason) }));
  return new ApiError(response.status, reworded(message), code, reasons);
}

function failAsUnreachable(): never {
  throw new ApiError(UNREACHABLE, "Easel cannot be reached.");
}

/** Fetches from the admin port with the session's token, and signs out if the server rejects it. */
export async function request(path: string, options: RequestInit = {}): Promise<Response> {
  const { token } = useSession.getState();
  const headers = new Headers(options.headers);
  const usesSession = token !== null && !headers.has("Authorization");
  if (usesSession) headers.set("Authorization", `Bearer ${token}`);

  const response = await fetch(path, { ...options, headers }).catch(failAsUnreachable);
  if (response.ok) return response;
  const refusal = await refusalOf(response);
  if (refusal.code === "unauthorized" && usesSession && isSignedInWith(token)) {
    useSession.setState({ token: null });
  }
  throw refusal;
}

export type ToolCaller = <Name extends Tool>(name: Name, args?: object) => Promise<Answer<Name>>;

/**
 * Returns a caller for work that takes several calls. They all go to the project that is open now,
 * and fail once another token signs in, so that one user never finishes another's work.
 */
export function toolCaller(): ToolCaller {
  const { token, projectId } = useSession.getState();

  function checkToken(): void {
    if (isSignedInWith(token)) return;
    throw new ApiError(UNREACHABLE, "You were signed out before this was finished.");
  }

  return async <Name extends Tool>(name: Name, args: object = {}) => {
    checkToken();
    const response = await request(`/api/tools/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: toJsonText({ projectId: projectId ?? undefined, ...FIXED_ARGUMENTS[name], ...args }),
    });
    const text = await response.text().catch(failAsUnreachable);
    checkToken();
    // The server's own tests check its results against their declarations.
    return rewordedResult(parseJson(text)) as Answer<Name>;
  };
}

/** Calls one of the tools that agents call, in the chosen project. */
export const callTool: ToolCaller = (name, args) => toolCaller()(name, args);
