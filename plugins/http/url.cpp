#include "url.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <initializer_list>
#include <memory>

namespace ralph::http {
namespace {

struct UrlEdit {
  CURLUPart part;
  const std::string& value;
  unsigned flags = 0;
};

std::string url_part(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* value = nullptr;
  curl_url_get(url, part, &value, flags);
  const std::unique_ptr<char, decltype(&curl_free)> owner(value, &curl_free);
  return value != nullptr ? value : "";
}

std::optional<Url> build_url(std::initializer_list<UrlEdit> edits) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle(curl_url(), &curl_url_cleanup);
  for (const UrlEdit& edit : edits) {
    if (curl_url_set(handle.get(), edit.part, edit.value.c_str(), edit.flags) != CURLUE_OK) {
      return std::nullopt;
    }
  }
  Url url{.text = url_part(handle.get(), CURLUPART_URL),
          .scheme = url_part(handle.get(), CURLUPART_SCHEME),
          .host = url_part(handle.get(), CURLUPART_HOST),
          .port = url_part(handle.get(), CURLUPART_PORT, CURLU_DEFAULT_PORT),
          .path = url_part(handle.get(), CURLUPART_PATH)};
  if (url.scheme != "http" && url.scheme != "https") {
    return std::nullopt;
  }
  return url;
}

}  // namespace

std::optional<Url> Url::parse(const std::string& text) { return build_url({{CURLUPART_URL, text}}); }

std::optional<Url> Url::resolve(const std::string& reference) const {
  return build_url({{CURLUPART_URL, text}, {CURLUPART_URL, reference}});
}

Url Url::with_query(const std::string& parameter) const {
  return build_url({{CURLUPART_URL, text}, {CURLUPART_QUERY, parameter, CURLU_APPENDQUERY | CURLU_URLENCODE}})
      .value_or(*this);
}

bool Url::same_origin(const Url& other) const {
  return scheme == other.scheme && port == other.port && curl_strequal(host.c_str(), other.host.c_str()) != 0;
}

bool Url::is_loopback() const {
  in_addr address{};
  return host == "localhost" || host == "[::1]"
         || (inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24U == 127);
}

}  // namespace ralph::http
