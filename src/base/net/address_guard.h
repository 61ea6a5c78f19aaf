#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

struct sockaddr;

namespace easel {

// 169.254.0.0/16 and fe80::/10, where clouds keep their metadata services. An IPv6 address that
// wraps an IPv4 one is judged by that.
bool is_link_local(const sockaddr& address);

// Such as 10.0.0.0/8. An IPv4 range is held as the IPv6 range that maps it.
struct AddressRange {
  // An address alone is a range of one.
  static std::optional<AddressRange> parse(std::string_view text);
  static AddressRange of(const sockaddr& address);

  bool contains(const AddressRange& other) const;

  std::array<std::uint8_t, 16> bytes{};
  int prefix_bits = 128;
};

// False for loopback, private, link-local and reserved addresses.
bool is_public(const AddressRange& address);

std::string address_text(const sockaddr& address);

}  // namespace easel
