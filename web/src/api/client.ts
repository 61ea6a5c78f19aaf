import { parseJson, toJsonText } from "./json";
import { isSignedInWith, useSession } from "./session";

const UNREACHABLE = 0;

/** Spread this into a call's arguments so that the call is not limited to the open project. */
export const EVERY_PROJECT = { projectId: undefined };

/** An error that the server returned, or a failure to reach the server. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  get isUnreachable(): boolean {
    return this.status === UNREACHABLE || this.status >= 502;
  }
}

/** The words that lead each kind of refusal tell an agent its kind. A person needs only the rest. */
const PREAMBLE = /^(Invalid input|Not found|Easel API error 409): /;

async function refusalOf(response: Response): Promise<ApiError> {
  const body: { error?: string } = await response.json().catch(() => ({}));
  const reason = body.error?.replace(PREAMBLE, "") ?? `The server answered ${response.status}.`;
  return new ApiError(response.status, reason);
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
  if (response.status === 401 && usesSession && isSignedInWith(token)) {
    useSession.setState({ token: null });
  }
  throw await refusalOf(response);
}

export type ToolCaller = <Result>(name: string, args?: object) => Promise<Result>;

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

  return async <Result>(name: string, args: object = {}) => {
    checkToken();
    const response = await request(`/api/tools/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: toJsonText({ projectId: projectId ?? undefined, ...args }),
    });
    const text = await response.text().catch(failAsUnreachable);
    checkToken();
    return parseJson(text) as Result;
  };
}

/** Calls one of the tools that agents call, in the chosen project. */
export const callTool: ToolCaller = (name, args) => toolCaller()(name, args);
