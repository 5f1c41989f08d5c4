#include "cli/dashboard/gate.hpp"

#include <unistd.h>

#include <charconv>

#include "system/files.hpp"
#include "system/text.hpp"

namespace ralph::dashboard {
namespace {

std::optional<size_t> number_in(std::string_view text, int base = 10) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// Any port will do, since a tunnel may have another. The name is what a rebound domain cannot fake.
bool is_this_machine(std::string_view host) {
  if (const size_t colon = host.rfind(':'); colon != std::string_view::npos && number_in(host.substr(colon + 1))) {
    host = host.substr(0, colon);
  }
  return contains({"localhost", "127.0.0.1", "[::1]"}, lower_case(host));
}

// Takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  volatile unsigned difference = given.size() == secret.size() ? 0 : 1;
  for (size_t index = 0; index < std::min(given.size(), secret.size()); ++index) {
    difference = difference | static_cast<unsigned>(given[index] ^ secret[index]);
  }
  return difference == 0;
}

std::string form_decoded(std::string_view text) {
  std::string decoded;
  for (size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '%') {
      decoded += text[index] == '+' ? ' ' : text[index];
    } else if (const auto byte = number_in(text.substr(index + 1, 2), 16); byte && index + 2 < text.size()) {
      decoded += static_cast<char>(*byte);
      index += 2;
    } else {
      throw Refusal{400, "A % in the address lacks its two hexadecimal digits."};
    }
  }
  return decoded;
}

// The text before and after the first separator.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  const size_t place = std::min(text.find(separator), text.size());
  return {text.substr(0, place), text.substr(std::min(place + 1, text.size()))};
}

}  // namespace

std::string Route::text(const std::string& parameter) const {
  return parameters.contains(parameter) ? parameters.at(parameter) : "";
}

size_t Route::number(const std::string& parameter, size_t fallback) const {
  const std::optional<size_t> given = parameters.contains(parameter) ? number_in(text(parameter)) : fallback;
  if (!given) {
    throw Refusal{400, fmt::format("`{}` must be a whole number.", parameter)};
  }
  return *given;
}

Gate::Gate() {
  std::array<uint64_t, 2> random{};
  if (getentropy(random.data(), sizeof random) != 0) {
    fail_with_errno("make a random token");
  }
  m_token = fmt::format("{:016x}{:016x}", random[0], random[1]);
}

Route Gate::admit(const Request& request) const {
  if (!is_this_machine(request.host)) {
    throw Refusal{403, "The dashboard answers only as localhost or 127.0.0.1."};
  }
  const std::string prefix = "/" + m_token + "/";
  if (!is_same_secret(std::string_view(request.target).substr(0, prefix.size()), prefix)) {
    throw Refusal{403, "Open the whole address that `ralph serve` printed, with its token and the final slash."};
  }
  if (request.method != "GET") {
    throw Refusal{405, "The dashboard is read-only."};
  }
  const auto [name, query] = cut_at(std::string_view(request.target).substr(prefix.size()), '?');
  Route route{std::string(name)};
  for (const std::string_view parameter : split(query, '&')) {
    const auto [key, value] = cut_at(parameter, '=');
    route.parameters[std::string(key)] = form_decoded(value);
  }
  return route;
}

std::vector<std::pair<std::string, std::string>> Gate::headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
           "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
          {"Referrer-Policy", "no-referrer"},
          {"X-Content-Type-Options", "nosniff"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Cache-Control", "no-store"},
          {"Allow", "GET"}};
}

}  // namespace ralph::dashboard
