#include "supervisor/tools/results.h"

#include "base/charset.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {

Json page_result(PageRequest page, Json rows) {
  const bool has_next = rows.size() > limits::page_rows;
  if (has_next) rows.erase(limits::page_rows);
  return {{"items", std::move(rows)}, {"page", page.number}, {"hasNext", has_next}};
}

Json page_of(PageRequest page, const Json& all) {
  Json rows = Json::array();
  const auto end = std::min(page.offset() + page.limit(), static_cast<std::int64_t>(all.size()));
  for (std::int64_t i = page.offset(); i < end; ++i) rows.push_back(all[i]);
  return page_result(page, std::move(rows));
}

std::string slug_of(std::string_view name) {
  std::string slug;
  for (const char c : search_form(name)) {
    if (is_alphanumeric(c) || static_cast<unsigned char>(c) >= 0x80)
      slug += c;
    else if (!slug.empty() && slug.back() != '-')
      slug += '-';
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

Json saved(const Json& id, const Warnings& warnings) {
  Json result = {{"id", id}};
  if (!warnings.empty()) result["warnings"] = warnings;
  return result;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace easel
