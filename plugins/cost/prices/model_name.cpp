#include "model_name.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace ralph::prices {
namespace {

// From the outermost to the innermost. `#` is a digit.
constexpr std::array k_suffixes{
    "[#m]",         "-v#:#", "-v#",     "@########", "-########", "-####-##-##",
    "-customtools", "-low",  "-medium", "-high",     "-xhigh",    "-thinking",
};

// Amazon Bedrock puts a region and this before the name.
constexpr std::string_view k_bedrock_vendor = "anthropic-";

bool ends_like(std::string_view name, std::string_view pattern) {
  return name.size() > pattern.size()
         && std::ranges::equal(name.substr(name.size() - pattern.size()), pattern, [](char got, char wanted) {
              return wanted == '#' ? got >= '0' && got <= '9' : got == wanted;
            });
}

std::string_view without_provider(std::string_view name) {
  name.remove_prefix(name.rfind('/') + 1);
  const size_t vendor = name.find(k_bedrock_vendor);
  return vendor == std::string_view::npos ? name : name.substr(vendor + k_bedrock_vendor.size());
}

}  // namespace

std::string canonical_name(std::string_view model) {
  std::string name(model);
  for (char& letter : name) {
    letter = letter == '.' || letter == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return name;
}

Strings lookup_names(std::string_view model) {
  const std::string canonical = canonical_name(model);
  Strings names;
  for (std::string_view name : {std::string_view(canonical), without_provider(canonical)}) {
    names.emplace_back(name);
    for (const std::string_view suffix : k_suffixes) {
      if (ends_like(name, suffix)) {
        name.remove_suffix(suffix.size());
        names.emplace_back(name);
      }
    }
  }
  return names;
}

}  // namespace ralph::prices
