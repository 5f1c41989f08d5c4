// JSON for plugins, without a JSON library's headers.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ralph {

// A view of one value. Nothing here fails: what is missing, null or of another type reads as absent, empty or 0.
// It and its texts are valid until its reader reads again.
class Json {
public:
  explicit operator bool() const { return m_present; }
  Json operator[](std::string_view key) const;

  std::string_view text() const;
  std::optional<double> number() const;
  uint64_t count() const;
  bool is_true() const;
  std::vector<Json> items() const;
  std::vector<std::pair<std::string_view, Json>> members() const;

  // The value as compact JSON: "null" if it is absent.
  std::string dump() const;

private:
  friend struct JsonAccess;

  std::array<uintptr_t, 2> m_element{};
  bool m_present = false;
};

// Reads one document after another, reusing its buffers.
class JsonReader {
public:
  JsonReader();
  ~JsonReader();

  // Absent if the text is not JSON. Bad UTF-8 and halves of surrogate pairs are read as U+FFFD.
  Json read(std::string_view text);

private:
  struct Buffers;
  std::unique_ptr<Buffers> m_buffers;
};

// Any bytes as a JSON string, with its quotes.
std::string json_string(std::string_view text);

// An object of these keys, whose values are JSON already.
using JsonMembers = std::vector<std::pair<std::string, std::string>>;
std::string json_object(const JsonMembers& members);

// `patch` laid over `base` (RFC 7386), or nothing if either is not a JSON object. They may hold comments.
std::optional<std::string> json_merge(std::string_view base, std::string_view patch);

}  // namespace ralph
