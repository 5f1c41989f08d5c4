#include "scenario.hpp"

namespace ralph::e2e {
namespace {

class Headers : public Scenario {
protected:
  // Reads a source file that includes the header, with the flags that the build gives the target.
  Result include_from(const std::string& target, const std::string& header) {
    write("probe.cpp", "#include \"" + header + "\"\n");
    for (const std::string& line : lines_of(read(RALPH_BUILD_DIR "/compile_commands.json"))) {
      if (count_of(line, "\"command\":") > 0 && count_of(line, "/" + target + ".dir/") > 0) {
        const std::string command = json_at("{" + line.substr(0, line.rfind(',')) + "}", "/command");
        return try_sh(command.substr(0, command.find(" -o ")) + " -M -MF probe.d probe.cpp");
      }
    }
    throw std::runtime_error("the build has no target " + target);
  }
};

TEST_F(Headers, EachCHeaderCompilesAloneAsC11AndCpp11) {
  size_t count = 0;
  for (const fs::directory_entry& header : fs::directory_iterator(RALPH_SOURCE_DIR "/sdk/include/ralph")) {
    if (header.path().extension() != ".h") {
      continue;
    }
    ++count;
    write("probe", "#include \"" + header.path().string() + "\"\nconst ralph_text probe = RALPH_TEXT(\"text\");\n");
    for (Lines argv : {Lines{C_COMPILER, "-xc", "-std=c11"}, Lines{CXX_COMPILER, "-xc++", "-std=c++11"}}) {
      argv.insert(argv.end(), {"-fsyntax-only", "-Wall", "-Wextra", "-pedantic-errors", "-Werror", "probe"});
      EXPECT_TRUE(exits(spawn(argv).finish(), 0)) << header.path() << " with " << argv[2];
    }
  }
  EXPECT_GE(count, 5U);
}

TEST_F(Headers, AnIncludeAgainstTheLayeringDoesNotCompile) {
  struct Layer {
    std::string target;
    std::string allowed;
    Lines forbidden;
  };
  const std::vector<Layer> layers{
      {"plan", "plan/plan.hpp", {"run/loop.hpp", "host/plugins.hpp", "journal/journal.hpp"}},
      {"system", "system/files.hpp", {"host/plugins.hpp", "plan/plan.hpp"}},
      {"host", "system/files.hpp", {"run/loop.hpp"}},
      {"run", "plan/plan.hpp", {"policies/review.hpp", "cli/app.hpp"}},
      {"policies", "run/policy.hpp", {"cli/app.hpp"}},
      {"ralph-engine-claude", "ralph/engine.h", {"system/files.hpp", "host/plugins.hpp"}}};
  for (const Layer& layer : layers) {
    EXPECT_TRUE(exits(include_from(layer.target, layer.allowed), 0)) << layer.target;
    for (const std::string& header : layer.forbidden) {
      EXPECT_TRUE(exits(include_from(layer.target, header), 1, {"fatal error", header})) << layer.target;
    }
  }
}

}  // namespace
}  // namespace ralph::e2e
