#pragma once

#include "base/net/cookie.h"
#include "base/net/http_message.h"
#include "runtime/engine/undeclared_fields.h"
#include "runtime/script/value.h"

namespace easel {

// The HTTP side of a run: the request that it reads, and the headers that it sets for the reply.
class Exchange {
 public:
  HttpRequest request;  // with its body inflated
  std::vector<NamedText> path_params;
  Value body;  // parsed
  // Objects with the converted values and the defaults, where the route has a schema for them.
  Value checked_query;
  Value checked_params;

  // What the route answered, for the middleware after it.
  Value reply_status = Value::null();
  Value reply_body = Value::null();

  // Set where the route has a body schema. Few requests need the answer, so it is found on demand.
  std::function<Result<UndeclaredFields>()> find_undeclared_fields;
  Result<bool> is_undeclared_field(std::string_view name, const Datum& value);

  // Every value that the query gives the name.
  std::vector<std::string> query_values(std::string_view name) const;
  std::string path_param(std::string_view name) const;

  Result<> set_header(std::string_view name, std::string_view value);
  Result<> set_cookie(const Cookie& cookie);
  Headers take_reply_headers() { return std::exchange(reply_headers_, {}); }

 private:
  Result<> check_room(std::string_view name, std::string_view value) const;

  Headers reply_headers_;
  std::optional<UndeclaredFields> undeclared_fields_;
};

}  // namespace easel
