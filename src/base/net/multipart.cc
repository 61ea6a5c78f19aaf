#include "base/net/multipart.h"

#include "base/limits.h"
#include "base/net/header_value.h"
#include "base/net/url.h"
#include "base/text.h"

namespace easel {
namespace {

constexpr auto npos = std::string_view::npos;

std::optional<std::string> file_name_in(const HeaderValue& disposition) {
  // filename*=UTF-8''na%C3%AFve.txt
  if (const std::string* extended = disposition.find("filename*")) {
    return percent_decode(std::string_view(*extended).substr(extended->rfind('\'') + 1));
  }
  if (const std::string* plain = disposition.find("filename")) return *plain;
  return std::nullopt;
}

// `text` is the part's header lines, an empty line, and its content.
Result<FormPart> parse_part(std::string_view text) {
  const auto head_end = text.substr(0, limits::header_bytes_max).find("\r\n\r\n");
  if (head_end == npos) return invalid("a part's headers are not followed by an empty line");

  Headers headers;
  for (const std::string_view line : split(text.substr(0, head_end), '\n')) {
    const auto [name, value] = split_once(line, ':');
    headers.add(trim(name), trim(value));
  }
  const HeaderValue disposition(headers.get("content-disposition"));
  const std::string* name = disposition.find("name");
  if (name == nullptr) return invalid("a part has no Content-Disposition with a name");
  return FormPart{.name = *name,
                  .file_name = file_name_in(disposition),
                  .content_type = std::string(headers.get("content-type")),
                  .content = text.substr(head_end + 4)};
}

// The next `delimiter` that is a whole boundary line, and not the start of some longer text.
std::size_t find_boundary(std::string_view text, std::string_view delimiter) {
  for (auto at = text.find(delimiter); at != npos; at = text.find(delimiter, at + 1)) {
    const std::string_view after = text.substr(at + delimiter.size());
    const auto line_end = after.find_first_not_of(" \t");
    if (after.starts_with("--") || (line_end != npos && after[line_end] == '\r')) return at;
  }
  return npos;
}

}  // namespace

Result<std::vector<FormPart>> parse_multipart(std::string_view body, std::string_view boundary) {
  if (boundary.empty() || boundary.size() > limits::boundary_bytes_max) {
    return invalid("the Content-Type needs a boundary of 1 to {} characters",
                   limits::boundary_bytes_max);
  }
  const std::string delimiter = fmt::format("\r\n--{}", boundary);
  const std::string_view opening = std::string_view(delimiter).substr(2);
  // A boundary with another line end would be skipped, and its field lost.
  for (const std::string& stray :
       {fmt::format("{}\n", opening), fmt::format("{}\r", opening), fmt::format("\n{}", opening)}) {
    for (auto at = body.find(stray); at != npos; at = body.find(stray, at + 1)) {
      const bool is_crlf = stray.front() == '\n'
                               ? at > 0 && body[at - 1] == '\r'
                               : body.substr(at + opening.size()).starts_with("\r\n");
      if (!is_crlf) return invalid("the lines around each \"{}\" must end in CRLF", opening);
    }
  }
  const auto start = find_boundary(body, opening);
  if (start == npos) return invalid("it has no line \"{}\" that ends in CRLF", opening);

  std::vector<FormPart> parts;
  for (auto rest = body.substr(start + opening.size()); !rest.starts_with("--");) {
    if (parts.size() == limits::form_fields_max) return too_many_form_fields();
    const auto end = find_boundary(rest, delimiter);
    if (end == npos) return invalid("it ends before the closing boundary");
    parts.push_back(TRY(parse_part(rest.substr(0, end))));
    rest.remove_prefix(end + delimiter.size());
  }
  return parts;
}

Failure too_many_form_fields() {
  return fail(ErrorCode::too_large, "The form has more than {} fields (form_fields_max)",
              limits::form_fields_max);
}

}  // namespace easel
