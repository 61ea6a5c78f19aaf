#include "base/net/address_guard.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "base/text.h"

namespace easel {
namespace {

bool is_link_local_v4(const std::uint8_t* bytes) { return bytes[0] == 169 && bytes[1] == 254; }

bool wraps_v4(const in6_addr& address) {
  constexpr std::array<std::uint8_t, 12> nat64 = {0x00, 0x64, 0xff, 0x9b};
  return IN6_IS_ADDR_V4MAPPED(&address) || IN6_IS_ADDR_V4COMPAT(&address) ||
         std::equal(nat64.begin(), nat64.end(), address.s6_addr);
}

}  // namespace

std::optional<AddressRange> AddressRange::parse(std::string_view text) {
  const auto [address, length] = split_once(trim(text), '/');
  const bool is_v4 = !address.contains(':');
  const int bits_max = is_v4 ? 32 : 128;
  const double bits = text.contains('/') ? parse_number(length).value_or(-1) : bits_max;
  AddressRange range;
  const std::string as_v6 = fmt::format("{}{}", is_v4 ? "::ffff:" : "", address);
  if (bits < 0 || bits > bits_max || inet_pton(AF_INET6, as_v6.c_str(), range.bytes.data()) != 1)
    return std::nullopt;
  range.prefix_bits = static_cast<int>(bits) + 128 - bits_max;
  return range;
}

AddressRange AddressRange::of(const sockaddr& address) {
  return parse(address_text(address)).value_or(AddressRange());
}

bool AddressRange::contains(const AddressRange& other) const {
  for (int bit = 0; bit < prefix_bits; ++bit) {
    if (((bytes.at(bit / 8) ^ other.bytes.at(bit / 8)) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

// From IANA's registries of special-purpose addresses.
bool is_public(const AddressRange& address) {
  const auto has_it = [&](const char* range) {
    return AddressRange::parse(range).value().contains(address);
  };
  constexpr std::array routed = {"0.0.0.0/0", "2000::/3"};
  constexpr std::array special = {
      "0.0.0.0/8",     "10.0.0.0/8",      "100.64.0.0/10",  "127.0.0.0/8",    "169.254.0.0/16",
      "172.16.0.0/12", "192.0.0.0/24",    "192.0.2.0/24",   "192.88.99.0/24", "192.168.0.0/16",
      "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/4",    "240.0.0.0/4",
      "2001::/23",     "2001:db8::/32",   "2002::/16",      "3fff::/20"};
  return std::ranges::any_of(routed, has_it) && std::ranges::none_of(special, has_it);
}

std::string address_text(const sockaddr& address) {
  const void* bytes = &reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
  if (address.sa_family == AF_INET) bytes = &reinterpret_cast<const sockaddr_in&>(address).sin_addr;
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(address.sa_family, bytes, text.data(), text.size());
  return text.data();
}

bool is_link_local(const sockaddr& address) {
  if (address.sa_family == AF_INET) {
    const auto& v4 = reinterpret_cast<const sockaddr_in&>(address).sin_addr;
    return is_link_local_v4(reinterpret_cast<const std::uint8_t*>(&v4));
  }
  if (address.sa_family != AF_INET6) return false;
  const in6_addr& v6 = reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
  return wraps_v4(v6) ? is_link_local_v4(&v6.s6_addr[12]) : IN6_IS_ADDR_LINKLOCAL(&v6);
}

}  // namespace easel
