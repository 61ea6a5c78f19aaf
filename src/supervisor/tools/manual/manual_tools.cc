#include "base/text.h"
#include "supervisor/tools/manual/manual.h"
#include "supervisor/tools/tool.h"

namespace easel {
namespace {

constexpr std::int64_t sections_per_query = 4;

Result<Json> search_docs(const Call& call) {
  std::string text;
  for (const Json& query : call["queries"])
    text += fmt::format("Results for {}:\n\n{}", to_text(query),
                        search_manual(plain_text(query), sections_per_query));
  return std::string(trim(text));
}

Result<Json> read_doc(const Call& call) {
  return TRY(read_manual(call.text("page"), call.text("heading")));
}

}  // namespace

std::vector<Tool> manual_tools() {
  return {
      {.name = "search_docs",
       .description = "Search Easel's manual. Gives the best sections for each query.",
       .arguments = {required("queries", shape::list(shape::text().between(1, 500)).between(1, 5))},
       .run = search_docs},
      {.name = "read_doc",
       .description = "A page's outline, or one section. Start with the pages agents and recipes.",
       .arguments = {required("page", shape::text()), optional("heading", shape::text())},
       .run = read_doc}};
}

}  // namespace easel
