#pragma once

#include "base/json.h"
#include "supervisor/store/table.h"

namespace easel {

// Parts of results that many tools share. result_schemas.h declares them.

// `rows` is what the store gave for the request, with its one row too many.
Json page_result(PageRequest page, Json rows);
// The same from the whole list.
Json page_of(PageRequest page, const Json& all);

// In lower case, with - between its words.
std::string slug_of(std::string_view name);

// Sentences about what a save has taken, though it has no effect.
using Warnings = std::vector<std::string>;
// `{id}`, with `warnings` if there are any.
Json saved(const Json& id, const Warnings& warnings);

// null for "".
Json text_or_null(const std::string& text);

}  // namespace easel
