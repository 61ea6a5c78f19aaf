#include "protocol/wire.h"

namespace easel {

void WireWriter::put(const std::string& text) {
  put(text.size());
  bytes_ += text;
}

// MessagePack's strings may hold any bytes, which JSON's may not.
void WireWriter::put(const Json& json) {
  std::string packed;
  Json::to_msgpack(json, packed);
  put(packed);
}

// The other process only passes the error on, so the cause is sent as a part of the message.
void WireWriter::put_failure(const Error& error) {
  put(error.code);
  put(error.with_cause());
}

void WireReader::get(Json& json) {
  json = Json::from_msgpack(take(next<std::size_t>()), true, false);
  if (!json.is_discarded()) return;
  json = nullptr;
  is_broken_ = true;
}

std::string_view WireReader::take(std::size_t count) {
  is_broken_ = is_broken_ || count > rest_.size();
  const std::string_view taken = rest_.substr(0, is_broken_ ? 0 : count);
  rest_.remove_prefix(taken.size());
  return taken;
}

Failure WireReader::next_failure() {
  const auto code = next<ErrorCode>();
  is_broken_ = is_broken_ || static_cast<std::size_t>(code) >= error_code_names().size();
  return fail(code, "{}", next<std::string>());
}

Failure malformed_message() { return fail("The other process sent a malformed message"); }

}  // namespace easel
