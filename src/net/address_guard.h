#pragma once

struct sockaddr;

namespace easel {

// 169.254.0.0/16 and fe80::/10, where clouds keep their metadata services. An IPv6 address that
// wraps an IPv4 one is judged by that.
bool is_link_local(const sockaddr& address);

}  // namespace easel
