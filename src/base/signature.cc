#include "base/signature.h"

#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/openssl.h"

namespace easel {
namespace {

using openssl::in;
using openssl::length_of;
using openssl::out;
using openssl::own;
using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

struct Algorithm {
  std::string_view name;
  const char* hash;
  int curve_bits = 0;  // 0 for RSA

  int number_bytes() const { return (curve_bits + 7) / 8; }
};

constexpr std::array<Algorithm, 6> algorithms = {{{"RS256", "sha256"},
                                                  {"RS384", "sha384"},
                                                  {"RS512", "sha512"},
                                                  {"ES256", "sha256", 256},
                                                  {"ES384", "sha384", 384},
                                                  {"ES512", "sha512", 521}}};

// Without this, OpenSSL would ask the terminal for the password of an encrypted key.
int no_password(char*, int, int, void*) { return -1; }

Key read_key(std::string_view pem) {
  const auto text = own(BIO_new_mem_buf(pem.data(), length_of(pem)), BIO_free);
  if (pem.contains("PRIVATE KEY")) {
    return {PEM_read_bio_PrivateKey(text.get(), nullptr, no_password, nullptr), EVP_PKEY_free};
  }
  if (pem.contains("CERTIFICATE")) {
    const auto certificate =
        own(PEM_read_bio_X509(text.get(), nullptr, no_password, nullptr), X509_free);
    return {X509_get_pubkey(certificate.get()), EVP_PKEY_free};
  }
  return {PEM_read_bio_PUBKEY(text.get(), nullptr, no_password, nullptr), EVP_PKEY_free};
}

Result<Algorithm> find_algorithm(std::string_view name, const Key& key) {
  const auto* algorithm = std::ranges::find(algorithms, name, &Algorithm::name);
  if (algorithm == algorithms.end()) return invalid("Unknown signature algorithm \"{}\"", name);
  if (!key) return invalid("{} needs a key in PEM form, without a password", name);
  const bool suits = algorithm->curve_bits == 0
                         ? EVP_PKEY_is_a(key.get(), "RSA") == 1
                         : EVP_PKEY_is_a(key.get(), "EC") == 1 &&
                               EVP_PKEY_get_bits(key.get()) == algorithm->curve_bits;
  if (!suits) return invalid("The key is not one for {}", name);
  return *algorithm;
}

// OpenSSL writes the two numbers of an ECDSA signature as DER. A token has them side by side.
std::string der_to_pair(std::string_view der, int number_bytes) {
  const unsigned char* cursor = in(der);
  const auto parsed = own(d2i_ECDSA_SIG(nullptr, &cursor, length_of(der)), ECDSA_SIG_free);
  std::string pair(2 * static_cast<std::size_t>(number_bytes), '\0');
  BN_bn2binpad(ECDSA_SIG_get0_r(parsed.get()), out(pair), number_bytes);
  BN_bn2binpad(ECDSA_SIG_get0_s(parsed.get()), out(pair) + number_bytes, number_bytes);
  return pair;
}

std::string pair_to_der(std::string_view pair, int number_bytes) {
  const auto parsed = own(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(parsed.get(), BN_bin2bn(in(pair), number_bytes, nullptr),
                 BN_bin2bn(in(pair) + number_bytes, number_bytes, nullptr));
  std::string der(i2d_ECDSA_SIG(parsed.get(), nullptr), '\0');
  unsigned char* cursor = out(der);
  i2d_ECDSA_SIG(parsed.get(), &cursor);
  return der;
}

}  // namespace

Result<std::string> sign(std::string_view algorithm, std::string_view private_key,
                         std::string_view data) {
  const Key key = read_key(private_key);
  const Algorithm chosen = TRY(find_algorithm(algorithm, key));
  const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(EVP_PKEY_get_size(key.get()), '\0');
  std::size_t length = signature.size();
  if (EVP_DigestSignInit_ex(context.get(), nullptr, chosen.hash, nullptr, nullptr, key.get(),
                            nullptr) != 1 ||
      EVP_DigestSign(context.get(), out(signature), &length, in(data), data.size()) != 1) {
    return invalid("Signing with {} needs a private key", algorithm);
  }
  signature.resize(length);
  return chosen.curve_bits == 0 ? signature : der_to_pair(signature, chosen.number_bytes());
}

Result<bool> verify(std::string_view algorithm, std::string_view public_key, std::string_view data,
                    std::string_view signature) {
  const Key key = read_key(public_key);
  const Algorithm chosen = TRY(find_algorithm(algorithm, key));
  std::string encoded(signature);
  if (chosen.curve_bits != 0) {
    if (length_of(signature) != 2 * chosen.number_bytes()) return false;
    encoded = pair_to_der(signature, chosen.number_bytes());
  }
  const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return EVP_DigestVerifyInit_ex(context.get(), nullptr, chosen.hash, nullptr, nullptr, key.get(),
                                 nullptr) == 1 &&
         EVP_DigestVerify(context.get(), in(encoded), encoded.size(), in(data), data.size()) == 1;
}

}  // namespace easel
