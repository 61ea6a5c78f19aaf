#include "base/packing.h"

#include <cbor.h>

#include <array>
#include <stdexcept>

#include "base/text.h"

namespace easel {
namespace {

using Token = Unpacker::Token;

template <Token::Type Type, class Number>
void take_number(void* token, Number number) {
  *static_cast<Token*>(token) = {Type, static_cast<std::int64_t>(number)};
}

template <class Number>
void take_negative(void* token, Number number) {
  *static_cast<Token*>(token) = {Token::Type::integer, -1 - static_cast<std::int64_t>(number)};
}

template <class Size>
void take_bytes(void* token, cbor_data data, Size size) {
  *static_cast<Token*>(token) = {
      Token::Type::bytes, 0, {reinterpret_cast<const char*>(data), size}};
}

cbor_callbacks make_callbacks() {
  cbor_callbacks callbacks = cbor_empty_callbacks;
  callbacks.uint8 = take_number<Token::Type::integer>;
  callbacks.uint16 = take_number<Token::Type::integer>;
  callbacks.uint32 = take_number<Token::Type::integer>;
  callbacks.uint64 = take_number<Token::Type::integer>;
  callbacks.negint8 = take_negative;
  callbacks.negint16 = take_negative;
  callbacks.negint32 = take_negative;
  callbacks.negint64 = take_negative;
  callbacks.byte_string = take_bytes;
  callbacks.array_start = take_number<Token::Type::list>;
  return callbacks;
}

// What is stored of an error. It has no origin, since that follows from where it is read.
auto stored_members(auto& error, auto& code_name) {
  return std::tie(code_name, error.message, error.cause, error.stack, error.payload,
                  error.retry_after, error.kind, error.status, error.body, error.sql_state,
                  error.may_have_happened);
}

}  // namespace

void Packer::put(const std::string& bytes) {
  put_head(cbor_encode_bytestring_start, bytes.size());
  bytes_ += bytes;
}

void Packer::put(const Json& json) {
  std::string packed;
  if (!json.is_null()) Json::to_cbor(json, packed);
  put(packed);
}

void Packer::put(const Error& error) {
  const std::string code_name(name_of(error.code));
  std::apply([&](const auto&... all) { put_all(all...); }, stored_members(error, code_name));
}

void Packer::put_integer(std::int64_t number) {
  // CBOR writes these as they are, and most of a journal's numbers are that small.
  if (number >= 0 && number < 24) return bytes_.push_back(static_cast<char>(number));
  if (number < 0) return put_head(cbor_encode_negint, -1 - number);
  put_head(cbor_encode_uint, number);
}

void Packer::put_list_head(std::size_t count) { put_head(cbor_encode_array_start, count); }

void Packer::put_head(std::size_t (*encode)(std::size_t, unsigned char*, std::size_t),
                      std::size_t number) {
  std::array<unsigned char, 9> head{};
  const std::size_t size = encode(number, head.data(), head.size());
  for (std::size_t i = 0; i < size; ++i) bytes_ += static_cast<char>(head[i]);
}

void Unpacker::get(Json& json) {
  const std::string_view packed = take(Token::Type::bytes).bytes;
  json = packed.empty() ? Json() : Json::from_cbor(packed);
}

void Unpacker::get(Error& error) {
  std::string code_name;
  std::apply([&](auto&... all) { get_all(all...); }, stored_members(error, code_name));
  error.code = parse_enum<ErrorCode>(error_code_names(), code_name).value_or(ErrorCode::failed);
}

Token Unpacker::take(Token::Type type) {
  static const cbor_callbacks callbacks = make_callbacks();
  Token token;
  const cbor_decoder_result result = cbor_stream_decode(reinterpret_cast<cbor_data>(rest_.data()),
                                                        rest_.size(), &callbacks, &token);
  if (token.type != type) throw_damage();
  rest_.remove_prefix(result.read);
  return token;
}

void Unpacker::throw_damage() {
  throw std::runtime_error("Stored data is damaged, or comes from a newer Easel");
}

}  // namespace easel
