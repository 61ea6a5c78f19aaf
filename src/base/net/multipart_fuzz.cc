#include "base/fuzzing_test.h"
#include "base/net/header_value.h"
#include "base/net/multipart.h"

namespace easel {

// The first line is the Content-Type, and the rest is the body.
void fuzz(std::string_view input) {
  const auto [type, body] = split_once(input, '\n');
  for (const std::string& boundary : {HeaderValue(type).get("boundary"), std::string("b")}) {
    for (const FormPart& part : parse_multipart(body, boundary).value_or(std::vector<FormPart>())) {
      require(body.contains(part.content), "a part's content lies in the body");
      require(!part.content.contains("\r\n--" + boundary + "\r\n"), "no part swallows the next");
    }
  }
}

}  // namespace easel
