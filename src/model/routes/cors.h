#pragma once

#include "base/net/http_message.h"
#include "model/schema/schema.h"

namespace easel {

// Which other sites' pages may call a route.
class Cors {
 public:
  static Schema schema();
  explicit Cors(const Json& setting);

  // `origin` is the request's Origin header. One that is not allowed gets no permission.
  void add_headers(std::string_view origin, Headers& reply) const;
  HttpResponse answer_preflight(const HttpRequest& request, std::string_view methods) const;

 private:
  std::vector<std::string> origins_;
  std::optional<std::string> headers_;  // else any that the page asks for
  bool allows_credentials_;
};

}  // namespace easel
