#pragma once

// What the server itself says about a request: its id, and who sent it.

#include <span>
#include <string>
#include <string_view>

#include "base/net/address_guard.h"
#include "base/net/http_message.h"

namespace easel {

inline constexpr std::string_view request_id_header = "x-request-id";
inline constexpr std::string_view caller_address_header = "x-real-ip";

// Keeps the caller's own id if that is safe in a log, or else gives the request one. Returns it.
std::string assign_request_id(Headers& headers);

// The other end of one connection.
class Peer {
 public:
  // `proxies` must outlive it.
  Peer(std::string_view address, std::span<const AddressRange> proxies);

  // Anyone can write X-Forwarded-For, so only what a trusted proxy has added to it counts.
  std::string caller_address(const Headers& headers) const;

 private:
  bool is_proxy(std::string_view address) const;

  std::span<const AddressRange> proxies_;
  std::string address_;
  bool is_proxy_;
};

}  // namespace easel
