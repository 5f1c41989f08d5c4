#include <cmath>
#include <nlohmann/json.hpp>

#include "journal/events.hpp"

namespace ralph {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json encode(const Value& value);

template <class Record>
void add_fields(Json& object, const Record& record) {
  for_each_field(record,
                 [&](std::string_view name, const auto& member) { object[std::string(name)] = encode(member); });
}

template <class Value>
Json encode(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return std::string(word_for(value));
  } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    return value;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? encode(*value) : Json();
  } else if constexpr (requires { value.begin(); }) {
    Json array = Json::array();
    for (const auto& item : value) {
      array.push_back(encode(item));
    }
    return array;
  } else {
    Json object = Json::object();
    add_fields(object, value);
    return object;
  }
}

template <class... Types>
Strings names_of_types(const std::variant<Types...>& /*any*/) {
  return {std::string(Types::k_type)...};
}

}  // namespace

Strings event_types() { return names_of_types(EventBody()); }

std::string to_json(const Event& event) {
  Json object = Json::object();
  object["type"] = std::string(event.type());
  object["time"] = std::round(event.time * 1000) / 1000;
  std::visit([&](const auto& body) { add_fields(object, body); }, event.body);
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ralph
