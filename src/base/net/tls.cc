#include "base/net/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <cstring>

#include "base/crypto.h"
#include "base/log.h"
#include "base/net/listener.h"
#include "base/openssl.h"

namespace easel {
namespace {

// The first of OpenSSL's errors is the cause, and the others say who passed it on.
std::string take_reason() {
  const unsigned long error = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_SYSTEM_ERROR(error) ? std::strerror(ERR_GET_REASON(error))
                                               : ERR_reason_error_string(error);
  return reason != nullptr ? reason : "unknown error";
}

}  // namespace

void FreeTlsSession::operator()(SSL* session) const { SSL_free(session); }

Result<TlsSession> connect_tls(int socket, const std::string& host) {
  // Made once, since reading the system's authorities takes longer than a handshake.
  static SSL_CTX* const context = [] {
    SSL_CTX* made = SSL_CTX_new(TLS_client_method());
    if (made == nullptr) throw std::bad_alloc();
    SSL_CTX_set_min_proto_version(made, TLS1_2_VERSION);
    SSL_CTX_set_mode(made, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    SSL_CTX_set_verify(made, SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_default_verify_paths(made);
    return made;
  }();
  TlsSession session(SSL_new(context));
  if (!session) throw std::bad_alloc();
  SSL_set_fd(session.get(), socket);
  SSL_set1_host(session.get(), host.c_str());
  if (!is_ip_address(host)) SSL_set_tlsext_host_name(session.get(), host.c_str());
  ERR_clear_error();
  if (SSL_connect(session.get()) == 1) return session;

  if (const long verdict = SSL_get_verify_result(session.get()); verdict != X509_V_OK) {
    ERR_clear_error();
    return fail("its TLS certificate is refused: {}", X509_verify_cert_error_string(verdict));
  }
  return fail("the TLS handshake failed ({}). Does the server speak TLS?",
              ERR_peek_error() == 0 ? "no answer" : take_reason());
}

Result<TlsIdentity> TlsIdentity::load(TlsFiles files) {
  TlsIdentity identity(std::move(files));
  identity.context_ = TRY(identity.read_files());
  return identity;
}

ssl_ctx_st* TlsIdentity::current() {
  if (const ChangeTimes times = change_times(); change_times_ != times) {
    change_times_ = times;
    if (Result<Context> renewed = read_files()) {
      context_ = std::move(*renewed);
    } else {
      log::warn("{}. The certificate from before stays in use.", renewed.error().message);
    }
  }
  return context_.get();
}

TlsIdentity::ChangeTimes TlsIdentity::change_times() const {
  std::error_code missing;  // read_files() says so
  return {std::filesystem::last_write_time(files_.certificate, missing),
          std::filesystem::last_write_time(files_.key, missing)};
}

Result<TlsIdentity::Context> TlsIdentity::read_files() const {
  Context context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE |
                                      SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                      SSL_MODE_RELEASE_BUFFERS);
  // Without this callback, OpenSSL would ask for a key's passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });

  ERR_clear_error();
  if (SSL_CTX_use_certificate_chain_file(context.get(), files_.certificate.c_str()) != 1) {
    return invalid("tls.certificate: cannot use {} as a certificate in PEM: {}", files_.certificate,
                   take_reason());
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), files_.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return invalid("tls.key: cannot use {} as the certificate's key, in PEM with no passphrase: {}",
                   files_.key, take_reason());
  }
  return context;
}

Result<std::string> key_pin_of(const Path& certificate) {
  const auto file = openssl::own(BIO_new_file(certificate.c_str(), "r"), BIO_free);
  const auto parsed = openssl::own(
      file ? PEM_read_bio_X509(file.get(), nullptr, nullptr, nullptr) : nullptr, X509_free);
  if (!parsed) return fail("Cannot read {}: {}", certificate.string(), take_reason());
  const X509_PUBKEY* key = X509_get_X509_PUBKEY(parsed.get());
  std::string encoded(i2d_X509_PUBKEY(key, nullptr), '\0');
  unsigned char* out = openssl::out(encoded);
  i2d_X509_PUBKEY(key, &out);
  return "sha256//" + to_base64(TRY(digest("sha256", encoded)));
}

}  // namespace easel
