#pragma once

// The pages of docs/, which the build puts into the binary.

#include <span>
#include <string>

#include "base/asset.h"
#include "base/result.h"
#include "supervisor/tools/tool.h"

namespace easel {

std::span<const Asset> manual_assets();

// The sections that fit the words best, as Markdown.
std::string search_manual(std::string_view query, std::int64_t count);

// With no heading: the page's opening and its outline. Otherwise that section, with those under it.
Result<std::string> read_manual(std::string_view page, std::string_view heading);

Result<Json> search_docs(const Call& call);
Result<Json> read_doc(const Call& call);

}  // namespace easel
