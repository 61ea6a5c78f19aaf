#include "base/net/listener.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <memory>

#include "base/text.h"

namespace easel {
namespace {

std::string without_brackets(std::string_view host) {
  const bool has_brackets = host.starts_with('[') && host.ends_with(']');
  return std::string(has_brackets ? host.substr(1, host.size() - 2) : host);
}

bool is_port(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos &&
         parse_number(text).value_or(65536) < 65536;
}

std::string host_and_port_of(int socket) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  getsockname(socket, address, &size);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  const std::string_view name = host.data();
  if (address->sa_family == AF_INET6) {
    return fmt::format("[{}]:{}", name == "::" ? "::1" : name, port.data());
  }
  return fmt::format("{}:{}", name == "0.0.0.0" ? "127.0.0.1" : name, port.data());
}

}  // namespace

Result<Listener> listen_on(std::string_view address, std::string_view scheme) {
  const auto colon = address.rfind(':');
  if (colon == std::string_view::npos || colon == 0 || !is_port(address.substr(colon + 1))) {
    return invalid("\"{}\" is not an address. Write host:port, such as 127.0.0.1:8080.", address);
  }
  const std::string host = without_brackets(address.substr(0, colon));
  const std::string port(address.substr(colon + 1));

  const addrinfo wanted{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &wanted, &found); error != 0) {
    return invalid("Cannot listen on {}: {}", address, gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);

  Descriptor listener(socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int on = 1;
  setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(listener.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);  // connections inherit it
  if (!listener || bind(listener.get(), found->ai_addr, found->ai_addrlen) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    return fail_with_errno(fmt::format("Cannot listen on {}", address));
  }
  std::string url = fmt::format("{}://{}", scheme, host_and_port_of(listener.get()));
  return Listener{std::move(listener), std::move(url)};
}

bool is_ip_address(std::string_view host) {
  const std::string text = without_brackets(host);
  in6_addr parsed{};
  return inet_pton(AF_INET, text.c_str(), &parsed) == 1 ||
         inet_pton(AF_INET6, text.c_str(), &parsed) == 1;
}

}  // namespace easel
