#include "http/url.hpp"

#include <gtest/gtest.h>

namespace ralph::http {
namespace {

Url url_of(const std::string& text) { return Url::parse(text).value_or(Url{}); }

TEST(Url, AcceptsOnlyAbsoluteHttpAddresses) {
  for (const char* text : {"", "example.com/a", "file:///a", "ftp://example.com/", "http://", "https://a b/"}) {
    EXPECT_FALSE(Url::parse(text)) << text;
  }
  EXPECT_EQ(url_of("https://example.com").port, "443");
  EXPECT_EQ(url_of("https://example.com/a/b?c").path, "/a/b");
}

TEST(Url, AddsToTheQuery) {
  EXPECT_EQ(url_of("https://example.com/a").with_query("wait=true").text, "https://example.com/a?wait=true");
  EXPECT_EQ(url_of("https://example.com/a?b=1").with_query("wait=true").text, "https://example.com/a?b=1&wait=true");
}

TEST(Url, AnOriginIsSchemeHostAndPort) {
  const Url url = url_of("https://example.com/a");
  EXPECT_TRUE(url.same_origin(url_of("https://EXAMPLE.com:443/b")));
  for (const char* text :
       {"http://example.com:443/", "https://example.com:8443/", "https://example.com@example.org/"}) {
    EXPECT_FALSE(url.same_origin(url_of(text))) << text;
  }
}

TEST(Url, KnowsLoopbackAddresses) {
  EXPECT_TRUE(url_of("http://localhost:1").is_loopback());
  EXPECT_TRUE(url_of("http://127.0.1.1").is_loopback());
  EXPECT_TRUE(url_of("http://[::1]:1").is_loopback());
  EXPECT_FALSE(url_of("http://127.example.com").is_loopback());
}

}  // namespace
}  // namespace ralph::http
