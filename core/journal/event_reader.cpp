#include <simdjson.h>

#include <algorithm>

#include "journal/events.hpp"

namespace ralph {
namespace {

using Element = simdjson::dom::element;

void take_text(std::string_view text, std::string& value) { value = text; }

template <class Enumeration>
void take_text(std::string_view text, Enumeration& value) {
  constexpr auto k_words = words_for(Enumeration());
  if (const auto word = std::ranges::find(k_words, text); word != k_words.end()) {
    value = static_cast<Enumeration>(word - k_words.begin());
  }
}

// What is absent or of another type leaves `value` as it is.
template <class Value>
void decode(Element element, Value& value) {
  if constexpr (std::is_enum_v<Value> || std::is_same_v<Value, std::string>) {
    if (std::string_view text; element.get(text) == simdjson::SUCCESS) {
      take_text(text, value);
    }
  } else if constexpr (std::is_arithmetic_v<Value>) {
    std::conditional_t<std::is_same_v<Value, int>, int64_t, Value> number{};
    value = element.get(number) == simdjson::SUCCESS ? static_cast<Value>(number) : value;
  } else if constexpr (requires { value.has_value(); }) {
    if (!element.is_null()) {
      decode(element, value.emplace());
    }
  } else if constexpr (requires { value.begin(); }) {
    if (simdjson::dom::array items; element.get(items) == simdjson::SUCCESS) {
      for (const Element item : items) {
        decode(item, value.emplace_back());
      }
    }
  } else {
    for_each_field(value, [&](std::string_view name, auto& member) {
      if (Element field; element[name].get(field) == simdjson::SUCCESS) {
        decode(field, member);
      }
    });
  }
}

template <class... Types>
bool decode_body(Element element, std::string_view type, std::variant<Types...>& body) {
  return ((type == Types::k_type && (decode(element, body.template emplace<Types>()), true)) || ...);
}

}  // namespace

std::optional<Event> event_from_json(std::string_view line) {
  thread_local simdjson::dom::parser parser;
  Element root;
  std::string_view type;
  Event event;
  const bool is_whole = parser.parse(line.data(), line.size()).get(root) == simdjson::SUCCESS
                        && root["type"].get(type) == simdjson::SUCCESS
                        && root["time"].get(event.time) == simdjson::SUCCESS && decode_body(root, type, event.body);
  return is_whole ? std::optional(std::move(event)) : std::nullopt;
}

}  // namespace ralph
