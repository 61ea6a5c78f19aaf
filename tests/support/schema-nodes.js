// Short ways to write request and response schemas.

/** `rules` maps each rule's type to its value. */
export function node(dataType, rules = {}, more = {}) {
  const list = Object.entries(rules).map(([type, value]) => ({ type, value }));
  return { dataType, ...(list.length > 0 && { rules: list }), ...more };
}

/** `properties` maps each key to its node. */
export function object(properties = {}) {
  const list = Object.entries(properties).map(([key, each]) => ({ key, ...each }));
  return { dataType: "object", properties: list };
}

export function listOf(items, rules = {}) {
  return node("arr", rules, { items });
}

export function optional(described, fallback = undefined) {
  return { ...described, required: false, default: fallback };
}
