#include "net/address_guard.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>

namespace easel {
namespace {

bool is_refused(const char* text) {
  sockaddr_in four{.sin_family = AF_INET};
  if (inet_pton(AF_INET, text, &four.sin_addr) == 1)
    return is_link_local(reinterpret_cast<const sockaddr&>(four));
  sockaddr_in6 six{.sin6_family = AF_INET6};
  EXPECT_EQ(inet_pton(AF_INET6, text, &six.sin6_addr), 1) << text;
  return is_link_local(reinterpret_cast<const sockaddr&>(six));
}

TEST(AddressGuard, RefusesLinkLocalAddressesInEveryForm) {
  for (const char* text : {"169.254.0.0", "169.254.255.255", "fe80::1", "febf::1",
                           "::ffff:169.254.1.2", "64:ff9b::169.254.1.2"}) {
    EXPECT_TRUE(is_refused(text)) << text;
  }
}

TEST(AddressGuard, AllowsPrivateAndPublicAddresses) {
  for (const char* text : {"169.253.255.255", "169.255.0.0", "127.0.0.1", "10.0.0.1", "192.0.2.1",
                           "::1", "fec0::1", "2001:db8::a9fe:102"}) {
    EXPECT_FALSE(is_refused(text)) << text;
  }
}

}  // namespace
}  // namespace easel
