#include "base/crypto.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <stdexcept>

#include "base/limits.h"
#include "base/openssl.h"

namespace easel {
namespace {

using openssl::in;
using openssl::length_of;
using openssl::out;

Result<const EVP_MD*> find_hash(const std::string& algorithm) {
  const EVP_MD* hash = EVP_get_digestbyname(algorithm.c_str());
  if (hash == nullptr) return invalid("Unknown hash algorithm \"{}\"", algorithm);
  return hash;
}

Result<std::string> key_buffer(std::size_t length) {
  if (length > limits::derived_bytes_max) {
    return invalid("A key has at most {} bytes (derived_bytes_max)", limits::derived_bytes_max);
  }
  return std::string(length, '\0');
}

}  // namespace

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (RAND_bytes(out(bytes), length_of(bytes)) != 1)
    throw std::runtime_error("No source of randomness");
  return bytes;
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  text.reserve(2 * bytes.size());
  for (const unsigned char byte : bytes) {
    text += digits[byte >> 4];
    text += digits[byte & 15];
  }
  return text;
}

Result<std::string> from_hex(std::string_view text) {
  std::string bytes(text.size() / 2, '\0');
  std::size_t length = 0;
  if (OPENSSL_hexstr2buf_ex(out(bytes), bytes.size(), &length, std::string(text).c_str(), '\0') !=
      1)
    return invalid("not hexadecimal");
  bytes.resize(length);
  return bytes;
}

std::string to_base64(std::string_view bytes) {
  std::string text(((bytes.size() + 2) / 3 * 4) + 1, '\0');
  text.resize(EVP_EncodeBlock(out(text), in(bytes), length_of(bytes)));
  return text;
}

Result<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const int length = EVP_DecodeBlock(out(bytes), in(text), length_of(text));
  if (length < 0) return invalid("not base64");
  // OpenSSL decodes the padding as zero bytes.
  bytes.resize(length - (text.ends_with("==") ? 2 : text.ends_with('=')));
  return bytes;
}

bool equal_in_constant_time(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

std::string sha256_hex(std::string_view data) { return to_hex(digest("sha256", data).value()); }

Result<std::string> digest(const std::string& algorithm, std::string_view data) {
  const EVP_MD* hash = TRY(find_hash(algorithm));
  std::string sum(EVP_MD_get_size(hash), '\0');
  if (EVP_Digest(data.data(), data.size(), out(sum), nullptr, hash, nullptr) != 1) {
    return fail("The hash algorithm \"{}\" is not available", algorithm);
  }
  return sum;
}

Result<std::string> hmac(const std::string& algorithm, std::string_view key,
                         std::string_view data) {
  const EVP_MD* hash = TRY(find_hash(algorithm));
  std::string sum(EVP_MD_get_size(hash), '\0');
  if (HMAC(hash, key.data(), length_of(key), in(data), data.size(), out(sum), nullptr) == nullptr) {
    return fail("HMAC is not available with \"{}\"", algorithm);
  }
  return sum;
}

Result<std::string> pbkdf2(const std::string& algorithm, std::string_view password,
                           std::string_view salt, std::size_t rounds, std::size_t length) {
  const EVP_MD* hash = TRY(find_hash(algorithm));
  if (rounds < 1 || rounds > limits::pbkdf2_rounds_max) {
    return invalid("pbkdf2 takes 1 to {} rounds (pbkdf2_rounds_max)", limits::pbkdf2_rounds_max);
  }
  std::string key = TRY(key_buffer(length));
  if (PKCS5_PBKDF2_HMAC(password.data(), length_of(password), in(salt), length_of(salt),
                        static_cast<int>(rounds), hash, length_of(key), out(key)) != 1) {
    return fail("pbkdf2 failed with \"{}\" and a length of {}", algorithm, length);
  }
  return key;
}

Result<std::string> scrypt(std::string_view password, std::string_view salt, std::size_t length,
                           ScryptCost cost) {
  std::string key = TRY(key_buffer(length));
  if (EVP_PBE_scrypt(password.data(), password.size(), in(salt), salt.size(), cost.cost,
                     cost.block_size, cost.parallelism, limits::scrypt_bytes_max, out(key),
                     key.size()) != 1) {
    return invalid("scrypt needs a cost that is a power of two and fits {} MB (scrypt_bytes_max)",
                   limits::scrypt_bytes_max / limits::mib);
  }
  return key;
}

}  // namespace easel
