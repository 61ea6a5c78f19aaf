// Text, bytes and cryptography. None of it belongs to a run.
#include "base/charset.h"
#include "base/crypto.h"
#include "base/signature.h"
#include "runtime/engine/bindings.h"
#include "runtime/engine/http_values.h"
#include "runtime/script/prelude.h"

namespace easel {
namespace {

Result<Value> as_bytes(Result<std::string> bytes) { return Value::bytes(TRY(std::move(bytes))); }

Result<Value> load(const HostCall& call) { return load_bundle(call.realm, TRY(call.text(0))); }

Result<Value> read_json(const HostCall& call) { return call.realm.parse_json(TRY(call.text(0))); }

Result<Value> read_body(const HostCall& call) {
  std::string bytes = TRY(call.bytes(0));
  return decode_answer(call.realm, std::move(bytes), TRY(call.text(1)));
}

Result<Value> encode_utf8(const HostCall& call) { return as_bytes(call.text(0)); }

Result<Value> read_text(const HostCall& call) {
  const std::string bytes = TRY(call.bytes(0));
  const std::string charset = browser_charset(TRY(call.text(1)));
  if (charset.empty()) return fail("Unsupported charset");
  return Value::text(
      TRY(decode_text(bytes, charset, call[2].is_truthy() ? BadBytes::refuse : BadBytes::replace)));
}

Result<Value> make_digest(const HostCall& call) {
  const std::string algorithm = TRY(call.text(0));
  return as_bytes(digest(algorithm, TRY(call.bytes(1))));
}

// An algorithm's name and then two byte strings: how most of these begin.
struct Keyed {
  std::string algorithm;
  std::string key;
  std::string data;
};

Result<Keyed> read_keyed(const HostCall& call) {
  return Keyed{TRY(call.text(0)), TRY(call.bytes(1)), TRY(call.bytes(2))};
}

Result<Value> make_hmac(const HostCall& call) {
  const Keyed keyed = TRY(read_keyed(call));
  return as_bytes(hmac(keyed.algorithm, keyed.key, keyed.data));
}

Result<Value> make_pbkdf2(const HostCall& call) {
  const Keyed keyed = TRY(read_keyed(call));
  return as_bytes(
      pbkdf2(keyed.algorithm, keyed.key, keyed.data, TRY(call.count(3)), TRY(call.count(4))));
}

Result<Value> make_scrypt(const HostCall& call) {
  const std::string password = TRY(call.bytes(0));
  const std::string salt = TRY(call.bytes(1));
  const ScryptCost cost{TRY(call.count(3)), TRY(call.count(4)), TRY(call.count(5))};
  return as_bytes(scrypt(password, salt, TRY(call.count(2)), cost));
}

Result<Value> compare_safely(const HostCall& call) {
  const std::string left = TRY(call.bytes(0));
  return Value::boolean(equal_in_constant_time(left, TRY(call.bytes(1))));
}

Result<Value> make_signature(const HostCall& call) {
  const Keyed keyed = TRY(read_keyed(call));
  return as_bytes(sign(keyed.algorithm, keyed.key, keyed.data));
}

Result<Value> check_signature(const HostCall& call) {
  const Keyed keyed = TRY(read_keyed(call));
  const std::string signature = TRY(call.bytes(3));
  return Value::boolean(TRY(verify(keyed.algorithm, keyed.key, keyed.data, signature)));
}

}  // namespace

std::vector<HostFunction> data_functions() {
  return {{"loadBundle", load},
          {"parseJson", read_json},
          {"decodeBody", read_body},
          {"encodeUtf8", encode_utf8},
          {"decodeText", read_text},
          {"digest", make_digest},
          {"hmac", make_hmac},
          {"pbkdf2", make_pbkdf2},
          {"scrypt", make_scrypt},

          {"timingSafeEqual", compare_safely},
          {"sign", make_signature},
          {"verify", check_signature}};
}

}  // namespace easel
