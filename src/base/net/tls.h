#pragma once

#include <array>
#include <memory>
#include <string>

#include "base/files.h"
#include "base/members.h"

struct ssl_ctx_st;
struct ssl_st;

namespace easel {

// Both in PEM. A port without them speaks plain HTTP.
struct TlsFiles {
  bool is_on() const { return !certificate.empty(); }

  std::string certificate;  // with its chain after it
  std::string key;

  EASEL_MEMBERS(certificate, key)
};

// A port's certificate and key. A renewed certificate is taken up by the next connection.
class TlsIdentity {
 public:
  static Result<TlsIdentity> load(TlsFiles files);

  // If the files have changed but cannot be used, this returns the previous context.
  ssl_ctx_st* current();

 private:
  using Context = std::shared_ptr<ssl_ctx_st>;
  using ChangeTimes = std::array<std::filesystem::file_time_type, 2>;

  explicit TlsIdentity(TlsFiles files) : files_(std::move(files)) {}
  Result<Context> read_files() const;
  ChangeTimes change_times() const;

  TlsFiles files_;
  ChangeTimes change_times_ = change_times();
  Context context_;
};

struct FreeTlsSession {
  void operator()(ssl_st* session) const;
};
using TlsSession = std::unique_ptr<ssl_st, FreeTlsSession>;

// A client's handshake on a socket that blocks. The certificate must be trusted, and name `host`.
Result<TlsSession> connect_tls(int socket, const std::string& host);

// The digest of the certificate's public key, as OutboundRequest::pinned_key takes it.
Result<std::string> key_pin_of(const Path& certificate);

}  // namespace easel
