#include "net/address_guard.h"

#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace easel {
namespace {

bool is_link_local_v4(const std::uint8_t* bytes) { return bytes[0] == 169 && bytes[1] == 254; }

bool wraps_v4(const in6_addr& address) {
  constexpr std::array<std::uint8_t, 12> nat64 = {0x00, 0x64, 0xff, 0x9b};
  return IN6_IS_ADDR_V4MAPPED(&address) || IN6_IS_ADDR_V4COMPAT(&address) ||
         std::equal(nat64.begin(), nat64.end(), address.s6_addr);
}

}  // namespace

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
