#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/members.h"
#include "base/task.h"
#include "base/text.h"

namespace easel {

using NamedText = std::pair<std::string, std::string>;

// In the order given. Names compare without regard to case.
class Headers {
 public:
  Headers() = default;
  explicit Headers(std::vector<NamedText> entries) : entries_(std::move(entries)) {}

  // The first value, or "" if there is none.
  std::string_view get(std::string_view name) const;
  // All values with `separator` between them.
  std::string joined(std::string_view name, std::string_view separator = ", ") const;
  bool contains(std::string_view name) const;
  void add(std::string_view name, std::string_view value) { entries_.emplace_back(name, value); }
  void set(std::string_view name, std::string_view value);
  void remove(std::string_view name);
  void reserve(std::size_t count) { entries_.reserve(count); }

  const std::vector<NamedText>& entries() const { return entries_; }
  // An object with names in lower case, and the values of a repeated name joined.
  Json to_object() const;

  EASEL_MEMBERS(entries_)

 private:
  std::vector<NamedText> entries_;
};

// Refuses a name or a value that would not stay inside its own header line.
Result<> check_header(std::string_view name, std::string_view value);
// True for the headers that describe the connection, which only the server or client may write.
bool is_framing_header(std::string_view name);
// The characters that HTTP allows in the name of a header or a cookie.
bool is_http_token(std::string_view text);

struct HttpRequest {
  std::string method;
  std::string target;  // the path and the query, as sent
  Headers headers;
  std::string body;

  std::string_view path() const { return split_once(target, '?').first; }
  std::string_view query() const { return split_once(target, '?').second; }
  // The Host header without its port, in lower case.
  std::string host_name() const;

  EASEL_MEMBERS(method, target, headers, body)
};

struct HttpResponse {
  int status = 200;
  Headers headers;
  std::string body;
  // For a body that goes on until this gives nothing. The connection closes at its end.
  std::function<Task<std::optional<std::string>>()> more;

  // Only a whole body can go to another process.
  auto members() { return std::tie(status, headers, body); }
  auto members() const { return std::tie(status, headers, body); }
};

inline constexpr std::string_view json_content_type = "application/json; charset=utf-8";

HttpResponse json_response(int status, const Json& body);
// {"message": ...}
HttpResponse message_response(int status, std::string_view message);

}  // namespace easel
