#include "base/fuzzing_test.h"
#include "runtime/connectors/sql/cursor.h"

namespace easel {

void fuzz(std::string_view input) {
  static const std::string signature = cursor_signature("table", {});
  // As it stands, and as the values inside one, which chance would never get through base64.
  for (const std::string& cursor :
       {std::string(input), encode_cursor(std::string(input), signature)}) {
    const Result<Json> values = decode_cursor(cursor, signature);
    if (!values) continue;
    require(values->is_array() && std::ranges::none_of(*values, &Json::is_structured),
            "a cursor holds only values that can be bound");
    const Result<Json> again = decode_cursor(encode_cursor(to_text(*values), signature), signature);
    require(again && to_text(*again) == to_text(*values), "a cursor reads back the same");
  }
}

}  // namespace easel
