// A request to a route as a person fills it in, and as it is then sent.

import { type Json, toJsonText } from "../api/json";
import type { Route, SchemaNode } from "../api/types";
import { groupBy } from "../model/group-by";
import { isFormType, isJsonType, isRange, defaultContentType } from "./content-types";

/** The settings of a route that shape a request to it. */
export type RouteShape = Pick<
  Route,
  "method" | "path" | "acceptedContentTypes" | "bodySchema" | "querySchema"
>;

export interface Pair {
  name: string;
  value: string;
}

export interface RouteRequest {
  params: Record<string, string>;
  /** For the query parameters that the route declares. `query` holds any others. */
  declared: Record<string, string>;
  query: Pair[];
  headers: Pair[];
  contentType: string;
  /** The body is `fields` for a form, and otherwise `text`. */
  text: string;
  fields: Pair[];
}

function exampleOf(node: SchemaNode): Json {
  if (node.default !== undefined) return node.default;
  const ruled = (type: string): Json | undefined =>
    node.rules?.find((rule) => rule.type === type)?.value;
  switch (node.dataType) {
    case "object":
      return Object.fromEntries((node.properties ?? []).map((each) => [each.key, exampleOf(each)]));
    case "arr":
      return node.items ? [exampleOf(node.items)] : [];
    case "int":
    case "float":
      return ruled("min") ?? 0;
    case "bool":
      return false;
    case "enum":
      return [ruled("values")].flat()[0] ?? "";
    default:
      return "";
  }
}

function requiredPairsOf(schema: SchemaNode | undefined): Pair[] {
  const required = schema?.properties?.filter((node) => node.required !== false) ?? [];
  return required.map(({ key = "" }) => ({ name: key, value: "" }));
}

/** What was typed, and for the rest what the route's schemas suggest. */
export function completeRequest(route: RouteShape, typed: Partial<RouteRequest>): RouteRequest {
  const accepted = route.acceptedContentTypes;
  const chosen = typed.contentType?.trim();
  const isOffered = chosen && (accepted.includes(chosen) || accepted.some(isRange));
  const contentType = isOffered ? chosen : defaultContentType(accepted);
  const example = isJsonType(contentType) && route.bodySchema;
  return {
    params: {},
    declared: {},
    query: [],
    headers: [],
    text: example ? toJsonText(exampleOf(example), 2) : "",
    fields: requiredPairsOf(route.bodySchema),
    ...typed,
    contentType,
  };
}

export function isParam(segment: string): boolean {
  return /^[:*]/.test(segment);
}

export function takesBody({ method }: RouteShape): boolean {
  return method !== "GET";
}

export function isForm({ contentType }: RouteRequest): boolean {
  return isFormType(contentType);
}

export function isHeaderName(name: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name);
}

function named(pairs: Pair[]): Pair[] {
  return pairs
    .map(({ name, value }) => ({ name: name.trim(), value }))
    .filter(({ name }) => name !== "");
}

/** The query parameters that the route declares, each with what to say in its empty field. */
export function declaredQueryOf({ querySchema }: RouteShape): { name: string; hint: string }[] {
  return (querySchema?.properties ?? []).map(({ key = "", required, default: usual }) => {
    if (usual !== undefined) return { name: key, hint: `Default: ${toJsonText(usual)}` };
    return { name: key, hint: required === false ? "Optional" : "Required" };
  });
}

/** A declared parameter that is left empty is not sent. */
export function queryOf(route: RouteShape, { declared, query }: RouteRequest): Pair[] {
  const filled = declaredQueryOf(route)
    .map(({ name }) => ({ name, value: declared[name] ?? "" }))
    .filter(({ value }) => value !== "");
  return [...filled, ...named(query)];
}

/** Text goes exactly as it was typed, so a number keeps its digits and bad JSON can be tried. */
export function bodyOf(route: RouteShape, request: RouteRequest): string | Pair[] | undefined {
  const body = isForm(request) ? named(request.fields) : request.text;
  return takesBody(route) && body.length > 0 ? body : undefined;
}

export function headersOf(route: RouteShape, request: RouteRequest): Pair[] {
  const headers = named(request.headers);
  const hasType = headers.some(({ name }) => name.toLowerCase() === "content-type");
  if (hasType || bodyOf(route, request) === undefined) return headers;
  return [...headers, { name: "Content-Type", value: request.contentType }];
}

function byName(pairs: Pair[]): Record<string, string[]> {
  const groups = [...groupBy(pairs, ({ name }) => name)];
  return Object.fromEntries(groups.map(([name, group]) => [name, group.map(({ value }) => value)]));
}

/** Returns the arguments of call_route. */
export function callArguments(route: RouteShape, request: RouteRequest): object {
  const body = bodyOf(route, request);
  const rests = route.path.split("/").filter((segment) => segment.startsWith("*"));
  return {
    params: { ...Object.fromEntries(rests.map((rest) => [rest.slice(1), ""])), ...request.params },
    query: byName(queryOf(route, request)),
    headers: byName(headersOf(route, request)),
    body: Array.isArray(body) ? byName(body) : body,
  };
}
