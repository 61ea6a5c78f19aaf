// Checks tools' results against what the tools declare, so that every end-to-end test also tests
// those declarations. It is stricter than JSON Schema: a member that is not declared is a fault.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { cleanEnvironment, easelBinary } from "./binary.js";

let schemas;

function declaredSchemas() {
  const options = { env: cleanEnvironment(), maxBuffer: Infinity };
  schemas ??= JSON.parse(execFileSync(easelBinary(), ["reference", "results"], options));
  return schemas;
}

function hasType(value, type) {
  if (type === "integer") return Number.isInteger(value);
  if (value === null) return type === "null";
  return type === (Array.isArray(value) ? "array" : typeof value);
}

function memberFaults(object, { properties, required = [], additionalProperties }, path) {
  const missing = required.filter((name) => !(name in object));
  const present = Object.entries(object).flatMap(([name, value]) => {
    const schema = properties ? properties[name] : (additionalProperties ?? {});
    return schema ? faultsOf(value, schema, `${path}.${name}`) : `${path}.${name} is not declared`;
  });
  return [...missing.map((name) => `${path}.${name} is missing`), ...present];
}

function faultsOf(value, schema, path) {
  if (schema.anyOf) {
    const byOption = schema.anyOf.map((option) => faultsOf(value, option, path));
    return byOption.some((faults) => faults.length === 0) ? [] : byOption.flat();
  }
  if (schema.type && !hasType(value, schema.type)) return [`${path} is no ${schema.type}`];
  if (schema.enum && !schema.enum.includes(value)) return [`${path} cannot be ${value}`];
  if (schema.type === "array") return value.flatMap((item) => faultsOf(item, schema.items, path));
  return schema.type === "object" ? memberFaults(value, schema, path) : [];
}

export function assertAsDeclared(tool, result) {
  const faults = new Set(faultsOf(result, declaredSchemas()[tool], tool));
  assert.ok(faults.size === 0, `The result is not as declared: ${[...faults].join("; ")}`);
}
