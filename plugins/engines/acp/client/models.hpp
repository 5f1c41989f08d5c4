// The models that an agent offers: as a configuration option, or in the protocol's older `models` field.
#pragma once

#include "common/json.hpp"

namespace ralph::acp {

class Models {
public:
  // Takes whatever a result or an update says about models.
  void read(Json message);

  // The id of the model with this id or name. An unlisted model is its own id, since agents accept more than they list.
  std::string id_of(const std::string& model) const;

  void set_current(const std::string& model) { m_current = id_of(model); }
  const std::string& current_id() const { return m_current; }

  // What to price. Empty if the agent has not said.
  std::string current_name() const;

  // The option that selects the model, or empty if there is none.
  const std::string& option_id() const { return m_option; }

  // For a person to choose from.
  std::string list() const;

private:
  struct Choice {
    std::string id;
    std::string name;
  };

  void read_option(Json option);

  std::vector<Choice> m_choices;
  std::string m_current;
  std::string m_option;
};

}  // namespace ralph::acp
