#include "base/net/http_settings.h"

#include <algorithm>

#include "base/net/address_guard.h"
#include "base/text.h"

namespace easel {
namespace {

bool covers(std::string_view entry, const std::string& host) {
  if (const std::optional<AddressRange> range = AddressRange::parse(entry)) {
    const std::optional<AddressRange> address = AddressRange::parse(host);
    return address && range->contains(*address);
  }
  if (entry == "*") return true;
  const std::string domain =
      to_lower(entry.substr(std::min(entry.find_first_not_of("*."), entry.size())));
  return host == domain || host.ends_with("." + domain);
}

bool is_listed(const std::string& host, const std::vector<std::string>& entries) {
  return std::ranges::any_of(entries,
                             [&](const std::string& entry) { return covers(entry, host); });
}

}  // namespace

bool HttpSettings::uses_proxy_for(const std::string& host) const {
  return !proxy.empty() && !is_listed(host, no_proxy);
}

bool HttpSettings::uses_http2_for(const std::string& host) const { return is_listed(host, http2); }

}  // namespace easel
