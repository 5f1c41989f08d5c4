#include "models.hpp"

#include <algorithm>

namespace ralph::acp {

void Models::read(Json message) {
  if (const Json models = message["models"]) {
    m_current = models["currentModelId"].text();
    m_choices.clear();
    for (const Json model : models["availableModels"].items()) {
      m_choices.push_back({std::string(model["modelId"].text()), std::string(model["name"].text())});
    }
  }
  for (const Json option : message["configOptions"].items()) {
    if (option["category"].text() == "model") {
      read_option(option);
      break;
    }
  }
}

void Models::read_option(Json option) {
  m_option = option["id"].text();
  m_current = option["currentValue"].text();
  m_choices.clear();
  for (const Json entry : option["options"].items()) {
    const bool is_group = static_cast<bool>(entry["options"]);
    for (const Json choice : is_group ? entry["options"].items() : std::vector{entry}) {
      m_choices.push_back({std::string(choice["value"].text()), std::string(choice["name"].text())});
    }
  }
}

std::string Models::id_of(const std::string& model) const {
  auto found = std::find_if(m_choices.begin(), m_choices.end(), [&](const Choice& each) { return each.id == model; });
  if (found == m_choices.end()) {
    found = std::find_if(m_choices.begin(), m_choices.end(), [&](const Choice& each) { return each.name == model; });
  }
  return found != m_choices.end() ? found->id : model;
}

std::string Models::current_name() const {
  // Qwen Code's ids are of the form "NAME(PROVIDER)".
  const auto found =
      std::find_if(m_choices.begin(), m_choices.end(), [&](const Choice& each) { return each.id == m_current; });
  return found != m_choices.end() && m_current.ends_with(')') ? found->name : m_current;
}

std::string Models::list() const {
  constexpr size_t k_shown = 20;
  std::string text;
  for (size_t i = 0; i < std::min(m_choices.size(), k_shown); ++i) {
    text.append(i == 0 ? "" : ", ").append(m_choices[i].id);
  }
  return m_choices.size() > k_shown ? text + ", ..." : text;
}

}  // namespace ralph::acp
