#pragma once

// Schemas in words, for messages and the manual.

#include <string>
#include <vector>

#include "model/schema/schema.h"

namespace easel {

// For an error message: "a whole number", "a or b".
std::string expectation(const Schema& schema);

// In the manner of TypeScript: `string[]`, `{width: number}`. A † marks what takes `js:`, and a ‡
// what takes it at any depth.
std::string type_text(const Schema& schema);

// A Markdown list, with the help of each field.
std::string field_lines(const std::vector<Field>& fields);
// The named schemas that `schema` mentions at any depth, each once.
std::vector<const Schema*> named_schemas(const Schema& schema);

}  // namespace easel
