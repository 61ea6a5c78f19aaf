#pragma once

#include <string>
#include <vector>

#include "base/members.h"

namespace easel {

// The `[http]` table of easel.toml: how requests reach other servers.
struct HttpSettings {
  // False without a proxy. `host` is as HttpUrl has it.
  bool uses_proxy_for(const std::string& host) const;
  bool uses_http2_for(const std::string& host) const;

  std::string ca_file;  // authorities to believe beside the system's
  std::string proxy;
  std::vector<std::string> no_proxy;  // domains, addresses and ranges
  std::vector<std::string> http2;     // as no_proxy

  EASEL_MEMBERS(ca_file, proxy, no_proxy, http2)
};

}  // namespace easel
