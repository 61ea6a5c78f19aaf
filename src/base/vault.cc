#include "base/vault.h"

#include <openssl/evp.h>

#include <stdexcept>

#include "base/crypto.h"
#include "base/openssl.h"

namespace easel {
namespace {

using openssl::in;
using openssl::length_of;
using openssl::out;

// A sealed value is the nonce, the tag and then the ciphertext.
constexpr std::size_t nonce_bytes = 12;
constexpr std::size_t tag_bytes = 16;

struct Message {
  std::string nonce;
  std::string tag;
  std::string text;
};

// Turns the message's text into its other form. Encrypting writes the tag; decrypting checks it.
bool crypt(std::string_view key, std::string_view purpose, bool encrypts, Message& message) {
  // Finding the algorithm takes longer than sealing a small value.
  static const EVP_CIPHER* const algorithm = EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr);
  const auto owner = openssl::own(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* cipher = owner.get();
  int length = 0;
  return EVP_CipherInit_ex(cipher, algorithm, nullptr, in(key), in(message.nonce),
                           encrypts ? 1 : 0) == 1 &&
         EVP_CipherUpdate(cipher, nullptr, &length, in(purpose), length_of(purpose)) == 1 &&
         EVP_CipherUpdate(cipher, out(message.text), &length, in(message.text),
                          length_of(message.text)) == 1 &&
         (encrypts ||
          EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, tag_bytes, message.tag.data()) == 1) &&
         EVP_CipherFinal_ex(cipher, out(message.text), &length) == 1 &&
         (!encrypts ||
          EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, tag_bytes, message.tag.data()) == 1);
}

}  // namespace

std::string Vault::seal(std::string_view text, std::string_view purpose) const {
  Message message{random_bytes(nonce_bytes), std::string(tag_bytes, '\0'), std::string(text)};
  if (!crypt(key_, purpose, true, message)) throw std::runtime_error("Encryption failed");
  return to_base64(message.nonce + message.tag + message.text);
}

Result<std::string> Vault::open(std::string_view sealed, std::string_view purpose) const {
  const std::string bytes = from_base64(sealed).value_or("");
  if (bytes.size() >= nonce_bytes + tag_bytes) {
    Message message{bytes.substr(0, nonce_bytes), bytes.substr(nonce_bytes, tag_bytes),
                    bytes.substr(nonce_bytes + tag_bytes)};
    if (crypt(key_, purpose, false, message)) return std::move(message.text);
  }
  return fail("A stored value does not open with this secret key");
}

}  // namespace easel
