#include "runtime/connectors/sql/rows.h"

#include "base/limits.h"
#include "base/text.h"

namespace easel {

void Rows::append(Rows more) {
  std::ranges::move(more.objects, std::back_inserter(objects));
  typed_columns.merge(more.typed_columns);
}

std::string Rows::to_list() const { return "[" + join(objects, ",") + "]"; }

Json Rows::parse() const { return Json::parse(to_list()); }

RowWriter::RowWriter(std::vector<std::string> names, std::size_t cursor_columns)
    : names_(std::move(names)) {
  const auto shown =
      std::span(names_).first(names_.size() - std::min(names_.size(), cursor_columns));
  for (std::size_t i = 0; i < shown.size(); ++i) {
    std::string& opening = openings_.emplace_back();
    const std::size_t first = std::ranges::find(shown, shown[i]) - shown.begin();
    if (first < i) {
      repeated_columns_.emplace_back(first, i);
      continue;
    }
    if (i > 0) opening += ',';
    append_quoted(opening, shown[i]);
    opening += ':';
  }
}

Result<> RowWriter::finish_row(std::string object, std::string cursor) {
  bytes_ += object.size() + sizeof(std::string);
  if (bytes_ > limits::query_result_bytes_max) return result_too_large();
  rows_.objects.push_back(std::move(object += '}'));
  if (!cursor.empty()) rows_.cursors.push_back(std::move(cursor += ']'));
  return {};
}

Failure RowWriter::name_clash(std::size_t column) const {
  return fail("two columns with different values are both named \"{}\". Rename one with AS.",
              names_[column]);
}

Failure result_too_large() {
  return fail("the result passes {} MB (query_result_bytes_max). Read it in pages.",
              limits::query_result_bytes_max / limits::mib);
}

void append_buffer(std::string& json, std::string_view bytes) {
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  fmt::format_to(std::back_inserter(json), R"({{"type":"Buffer","data":[{}]}})",
                 fmt::join(first, first + bytes.size(), ","));
}

}  // namespace easel
