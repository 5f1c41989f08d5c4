#include <simdjson.h>
#include <utf8proc.h>

#include <bit>
#include <charconv>

#include "json.hpp"

namespace ralph {

struct JsonAccess {
  static Json wrap(simdjson::dom::element element) {
    Json json;
    json.m_element = std::bit_cast<decltype(json.m_element)>(element);
    json.m_present = !element.is_null();
    return json;
  }

  template <class Value>
  static std::optional<Value> get(const Json& json) {
    Value value{};
    if (!json || std::bit_cast<simdjson::dom::element>(json.m_element).get(value) != simdjson::SUCCESS) {
      return std::nullopt;
    }
    return value;
  }

  static std::string dump(const Json& json) {
    return json ? simdjson::minify(std::bit_cast<simdjson::dom::element>(json.m_element)) : "null";
  }
};

namespace {

constexpr size_t k_escape_length = 6;

// Whether the text starts with the escape of one of the 1024 surrogates from `first`.
bool starts_with_surrogate(std::string_view text, unsigned first) {
  unsigned unit = 0;
  if (text.size() >= k_escape_length && text.starts_with("\\u")) {
    std::from_chars(text.data() + 2, text.data() + k_escape_length, unit, 16);
  }
  return (unit & ~0x3FFU) == first;
}

struct Character {
  size_t length;
  bool valid;
};

Character first_character(std::string_view text) {
  const bool high = starts_with_surrogate(text, 0xD800);
  if (high && starts_with_surrogate(text.substr(k_escape_length), 0xDC00)) {
    return {2 * k_escape_length, true};
  }
  if (high || starts_with_surrogate(text, 0xDC00)) {
    return {k_escape_length, false};
  }
  if (text.starts_with("\\\\")) {
    return {2, true};
  }
  utf8proc_int32_t code_point = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                   static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  return length > 0 ? Character{static_cast<size_t>(length), true} : Character{1, false};
}

// Agents written in JavaScript cut strings in the middle of a surrogate pair, and simdjson refuses the whole line.
std::string with_valid_characters(std::string_view text) {
  std::string repaired;
  while (!text.empty()) {
    const Character character = first_character(text);
    repaired += character.valid ? text.substr(0, character.length) : "\uFFFD";
    text.remove_prefix(character.length);
  }
  return repaired;
}

}  // namespace

Json Json::operator[](std::string_view key) const {
  const auto object = JsonAccess::get<simdjson::dom::object>(*this);
  simdjson::dom::element member;
  return object && object->at_key(key).get(member) == simdjson::SUCCESS ? JsonAccess::wrap(member) : Json();
}

std::string_view Json::text() const { return JsonAccess::get<std::string_view>(*this).value_or(""); }
std::optional<double> Json::number() const { return JsonAccess::get<double>(*this); }
uint64_t Json::count() const { return JsonAccess::get<uint64_t>(*this).value_or(0); }
bool Json::is_true() const { return JsonAccess::get<bool>(*this).value_or(false); }
std::string Json::dump() const { return JsonAccess::dump(*this); }

std::vector<Json> Json::items() const {
  std::vector<Json> found;
  if (const auto array = JsonAccess::get<simdjson::dom::array>(*this)) {
    for (const simdjson::dom::element item : *array) {
      found.push_back(JsonAccess::wrap(item));
    }
  }
  return found;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> found;
  if (const auto object = JsonAccess::get<simdjson::dom::object>(*this)) {
    for (const simdjson::dom::key_value_pair member : *object) {
      found.emplace_back(member.key, JsonAccess::wrap(member.value));
    }
  }
  return found;
}

struct JsonReader::Buffers {
  simdjson::dom::parser parser;
  std::string padded;

  simdjson::error_code parse(std::string_view text, simdjson::dom::element& root) {
    padded.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
    return parser.parse(padded.data(), text.size(), false).get(root);
  }
};

JsonReader::JsonReader() : m_buffers(std::make_unique<Buffers>()) {}
JsonReader::~JsonReader() = default;

Json JsonReader::read(std::string_view text) {
  simdjson::dom::element root;
  simdjson::error_code error = m_buffers->parse(text, root);
  if (error == simdjson::UTF8_ERROR || error == simdjson::STRING_ERROR) {
    error = m_buffers->parse(with_valid_characters(text), root);
  }
  return error == simdjson::SUCCESS ? JsonAccess::wrap(root) : Json();
}

}  // namespace ralph
