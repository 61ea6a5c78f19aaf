#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace easel {

struct FormPart {
  std::string name;
  std::optional<std::string> file_name;  // only an upload has one
  std::string content_type;
  std::string_view content;  // points into the body
};

// Splits a multipart/form-data body.
Result<std::vector<FormPart>> parse_multipart(std::string_view body, std::string_view boundary);

Failure too_many_form_fields();

}  // namespace easel
