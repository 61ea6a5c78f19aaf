#include "base/net/address_guard.h"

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

AddressRange range(const char* text) { return AddressRange::parse(text).value(); }

TEST(AddressGuard, CountsNoSpecialAddressAsPublic) {
  for (const char* text : {"0.0.0.0",
                           "10.255.255.255",
                           "100.64.0.0",
                           "100.127.255.255",
                           "127.0.0.1",
                           "169.254.1.2",
                           "172.16.0.0",
                           "172.31.255.255",
                           "192.0.0.8",
                           "192.0.2.1",
                           "192.88.99.1",
                           "192.168.0.1",
                           "198.19.255.255",
                           "198.51.100.1",
                           "203.0.113.1",
                           "224.0.0.1",
                           "255.255.255.255",
                           "::",
                           "::1",
                           "::10.0.0.1",
                           "::ffff:127.0.0.1",
                           "64:ff9b::10.0.0.1",
                           "100::1",
                           "2001::1",
                           "2001:1ff::1",
                           "2001:db8::1",
                           "2002:7f00:1::",
                           "3fff::1",
                           "5f00::1",
                           "fc00::1",
                           "fe80::1",
                           "fec0::1",
                           "ff02::1"}) {
    EXPECT_FALSE(is_public(range(text))) << text;
  }
}

TEST(AddressGuard, CountsTheNeighboursOfSpecialRangesAsPublic) {
  for (const char* text :
       {"1.0.0.0", "11.0.0.0", "100.63.255.255", "100.128.0.0", "172.15.255.255", "172.32.0.0",
        "198.20.0.0", "223.255.255.255", "::ffff:11.0.0.0", "2001:200::", "2003::1"}) {
    EXPECT_TRUE(is_public(range(text))) << text;
  }
}

TEST(AddressRange, HoldsOnlyWhatItNames) {
  EXPECT_TRUE(range("127.0.0.1/32").contains(range("127.0.0.1")));
  EXPECT_FALSE(range("127.0.0.1/32").contains(range("127.0.0.2")));
  EXPECT_TRUE(range("10.0.0.0/9").contains(range("10.127.0.1")));
  EXPECT_FALSE(range("0.0.0.0/0").contains(range("::1")));
  for (const char* text : {"", "localhost", "10.0.0.0/33", "10.0.0/8", "10.0.0.0/", "::1/129"})
    EXPECT_FALSE(AddressRange::parse(text)) << text;
}

TEST(AddressGuard, AllowsPrivateAndPublicAddresses) {
  for (const char* text : {"169.253.255.255", "169.255.0.0", "127.0.0.1", "10.0.0.1", "192.0.2.1",
                           "::1", "fec0::1", "2001:db8::a9fe:102"}) {
    EXPECT_FALSE(is_refused(text)) << text;
  }
}

}  // namespace
}  // namespace easel
