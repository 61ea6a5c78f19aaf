#pragma once

#include <string>
#include <string_view>

#include "base/files.h"
#include "base/result.h"

namespace easel {

struct Listener {
  Descriptor socket;
  std::string url;  // at which this machine reaches it
};

// `address` is host:port, with an IPv6 host in brackets. Port 0 picks a free one.
Result<Listener> listen_on(std::string_view address, std::string_view scheme);

// True for an IPv4 address, and for an IPv6 address with or without brackets.
bool is_ip_address(std::string_view host);

}  // namespace easel
