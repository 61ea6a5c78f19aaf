#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/clock.h"
#include "base/files.h"
#include "net/event_loop.h"
#include "net/tls.h"

struct ssl_st;

namespace easel {

// An accepted socket, with TLS or without. Nothing here blocks.
class Stream {
 public:
  // `tls` is null for a plain port.
  Stream(EventLoop& loop, Descriptor socket, TlsIdentity* tls);

  // Each gives how many bytes it moved, or nothing once the caller has gone. After a write that
  // moved none, the next must offer the same bytes.
  std::optional<std::size_t> read(std::span<char> into);
  std::optional<std::size_t> write(std::string_view bytes);
  // To be awaited before each read, and after a write that left something over.
  auto until_ready(Watch::For direction) {
    return watch_.until(std::exchange(tls_waits_for_, std::nullopt).value_or(direction));
  }

  bool has_unread_bytes() const;
  // How long ago the system took in the caller's last bytes.
  Milliseconds age_of_input() const;

  void end_output();
  // Wakes whatever waits on it, to find that the caller has gone.
  void cut();

 private:
  struct FreeSession {
    void operator()(ssl_st* session) const;
  };

  std::optional<std::size_t> tls_outcome(int result);

  Descriptor socket_;
  Watch watch_;
  std::unique_ptr<ssl_st, FreeSession> session_;
  std::optional<Watch::For> tls_waits_for_;  // a handshake may have to write in order to read
};

}  // namespace easel
