import { essenceOf, MULTIPART_TYPE } from "./content-types";
import {
  bodyOf,
  headersOf,
  isHeaderName,
  isParam,
  type Pair,
  queryOf,
  type RouteRequest,
  type RouteShape,
} from "./request";

export const TOKEN_VARIABLE = "EASEL_TOKEN";

export interface Destination {
  /** What comes before the route's path. */
  baseUrl: string;
  headers: Pair[];
  needsToken: boolean;
}

/** Within single quotes a POSIX shell gives nothing a meaning, but for the next single quote. */
function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function pathOf(route: RouteShape, { params }: RouteRequest): string {
  function fill(segment: string): string {
    if (!isParam(segment)) return segment;
    const value = params[segment.slice(1)] ?? "";
    if (segment.startsWith("*")) return value.split("/").map(encodeURIComponent).join("/");
    return value === "" ? segment : encodeURIComponent(value);
  }
  return route.path.split("/").map(fill).join("/");
}

function encodePairs(pairs: Pair[]): string {
  return new URLSearchParams(pairs.map(({ name, value }) => [name, value])).toString();
}

// curl takes `Name:` to mean that there is no such header, and `Name;` for an empty one.
function headerOption({ name, value }: Pair): string {
  return `-H ${quote(value.trim() === "" ? `${name};` : `${name}: ${value}`)}`;
}

// Unlike --data and --form, these never take a leading @ or < for the name of a file.
function bodyOptions(route: RouteShape, request: RouteRequest): string[] {
  const body = bodyOf(route, request);
  if (body === undefined) return [];
  if (typeof body === "string") return [`--data-raw ${quote(body)}`];
  if (essenceOf(request.contentType) !== MULTIPART_TYPE) {
    return [`--data-raw ${quote(encodePairs(body))}`];
  }
  return body.map(({ name, value }) => `--form-string ${quote(`${name}=${value}`)}`);
}

export function curlCommand(route: RouteShape, request: RouteRequest, to: Destination): string {
  const path = pathOf(route, request);
  const query = encodePairs(queryOf(route, request));
  const url = to.baseUrl + path + (query && `?${query}`);
  const headers = [...to.headers, ...headersOf(route, request)];
  return [
    route.method === "GET" ? `curl ${quote(url)}` : `curl -X ${route.method} ${quote(url)}`,
    ...(/\/\.\.?(\/|$)/.test(path) ? ["--path-as-is"] : []),
    ...(to.needsToken ? [`-H "x-easel-dev-token: $${TOKEN_VARIABLE}"`] : []),
    ...headers.filter(({ name }) => isHeaderName(name)).map(headerOption),
    ...bodyOptions(route, request),
  ].join(" \\\n  ");
}
