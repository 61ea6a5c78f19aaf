#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/clock.h"
#include "base/files.h"
#include "base/net/event_loop.h"
#include "base/net/tls.h"

namespace easel {

// A connected socket, with TLS or without. Nothing here blocks.
class Stream {
 public:
  // `tls` is null for a plain port.
  Stream(EventLoop& loop, Descriptor socket, TlsIdentity* tls);
  // For a client. `session` is null, or has had its handshake on this socket.
  Stream(EventLoop& loop, Descriptor socket, TlsSession session)
      : socket_(std::move(socket)), watch_(loop, socket_.get()), session_(std::move(session)) {}

  int descriptor() const { return socket_.get(); }

  // Each gives how many bytes it moved, or nothing once the caller has gone. After a write that
  // moved none, the next must offer the same bytes.
  std::optional<std::size_t> read(std::span<char> into);
  std::optional<std::size_t> write(std::string_view bytes);
  // To be awaited before each read, and after a write that left something over.
  auto until_ready(Watch::For direction) {
    return watch_.until(std::exchange(tls_waits_for_, std::nullopt).value_or(direction));
  }

  bool has_unread_bytes() const;
  // How many bytes the caller's system has confirmed so far.
  std::uint64_t delivered_bytes() const;
  // How long ago the system took in the caller's last bytes.
  Milliseconds age_of_input() const;

  void end_output();
  // Wakes whatever waits on it, to find that the caller has gone.
  void cut();

 private:
  std::optional<std::size_t> tls_outcome(int result);

  Descriptor socket_;
  Watch watch_;
  TlsSession session_;
  std::optional<Watch::For> tls_waits_for_;  // a handshake may have to write in order to read
};

}  // namespace easel
