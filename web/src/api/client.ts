import { parseJson, toJsonText } from "./json";
import { useSession } from "./session";

const UNREACHABLE = 0;

/** A refusal in the server's own words, or the news that it did not answer. */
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

/** Fetches from the admin port as the person who is signed in, and signs out a revoked token. */
export async function request(path: string, options: RequestInit = {}): Promise<Response> {
  const { token } = useSession.getState();
  const headers = new Headers(options.headers);
  const usesSession = token !== null && !headers.has("Authorization");
  if (usesSession) headers.set("Authorization", `Bearer ${token}`);

  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new ApiError(UNREACHABLE, "Easel cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401 && usesSession) useSession.setState({ token: null });
  throw await refusalOf(response);
}

/** Calls one of the tools that agents call, in the chosen project. */
export async function callTool<Result>(name: string, args: object = {}): Promise<Result> {
  const projectId = useSession.getState().projectId ?? undefined;
  const response = await request(`/api/tools/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: toJsonText({ projectId, ...args }),
  });
  return parseJson(await response.text()) as Result;
}
