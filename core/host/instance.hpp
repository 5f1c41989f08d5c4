#pragma once

#include <ralph/plugin.hpp>

namespace ralph {

// A plugin's instance with the functions of its kind.
template <class Functions>
class Instance {
public:
  Instance(const ralph_plugin& entry, void* instance) : m_entry(entry), m_instance(instance) {}
  Instance(const Instance&) = delete;
  ~Instance() { m_entry.destroy(m_instance); }

protected:
  const void* extension(const char* id) const { return m_entry.extension == nullptr ? nullptr : m_entry.extension(id); }
  void* instance() const { return m_instance; }
  const Functions& table() const { return *static_cast<const Functions*>(m_entry.functions); }

private:
  const ralph_plugin& m_entry;
  void* m_instance;
};

}  // namespace ralph
