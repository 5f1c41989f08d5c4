#include "system/trace.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>

#include "system/environment.hpp"

namespace ralph {

bool is_tracing() {
  static const bool tracing = !environment_value("RALPH_TRACE").empty();
  return tracing;
}

void write_trace(const std::string& message) {
  static spdlog::logger logger = [] {
    spdlog::logger file("ralph", std::make_shared<spdlog::sinks::basic_file_sink_mt>(environment_value("RALPH_TRACE")));
    file.set_pattern("%H:%M:%S.%f [%t] %v");
    file.flush_on(spdlog::level::info);
    return file;
  }();
  logger.log(spdlog::level::info, spdlog::string_view_t(message));
}

}  // namespace ralph
