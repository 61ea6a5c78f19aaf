#include "base/net/caller.h"

#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <ranges>

#include "base/crypto.h"
#include "base/limits.h"

namespace easel {
namespace {

// An id only has to differ from the others, so it needs none of the costly randomness of a secret.
std::string new_request_id() {
  static std::mt19937_64 generator(std::random_device{}());
  const auto bytes = std::bit_cast<std::array<char, 8>>(generator());
  return to_hex({bytes.data(), bytes.size()});
}

// Some proxies add the port, and a socket of both families shows IPv4 as ::ffff:1.2.3.4.
std::string_view bare_address(std::string_view text) {
  text = trim(text);
  if (text.starts_with('[')) text = split_once(text.substr(1), ']').first;
  constexpr std::string_view mapped = "::ffff:";
  if (text.starts_with(mapped) && text.contains('.')) text.remove_prefix(mapped.size());
  return std::ranges::count(text, ':') == 1 ? split_once(text, ':').first : text;
}

}  // namespace

std::string assign_request_id(Headers& headers) {
  const std::string_view given = headers.get(request_id_header);
  std::string id = given.size() <= limits::request_id_chars_max && is_word(given, "-_.:=+/@")
                       ? std::string(given)
                       : new_request_id();
  headers.set(request_id_header, id);
  return id;
}

Peer::Peer(std::string_view address, std::span<const AddressRange> proxies)
    : proxies_(proxies), address_(bare_address(address)), is_proxy_(is_proxy(address_)) {}

bool Peer::is_proxy(std::string_view address) const {
  const std::optional<AddressRange> parsed = AddressRange::parse(address);
  return parsed && std::ranges::any_of(proxies_, [&](const AddressRange& proxy) {
           return proxy.contains(*parsed);
         });
}

std::string Peer::caller_address(const Headers& headers) const {
  if (!is_proxy_) return address_;
  const std::string forwarded = headers.joined("x-forwarded-for");
  const std::vector<std::string_view> hops = split(forwarded, ',');
  std::string_view caller = address_;
  for (const std::string_view hop : std::views::reverse(hops)) {
    const std::string_view address = bare_address(hop);
    if (address.contains('/') || !AddressRange::parse(address)) break;
    caller = address;
    if (!is_proxy(caller)) break;
  }
  return std::string(caller);
}

}  // namespace easel
