// write_manual TEMPLATES SHARE
#include <iostream>

#include "cli/manual/manual.hpp"
#include "system/text.hpp"

std::string ralph::filled_in(const fs::path& file, const Variables& values) {
  const std::optional<std::string> text = read_file(file);
  if (!text) {
    fail("there is no file {}", file.string());
  }
  Strings names;
  for (const auto& [name, value] : values) {
    names.push_back(name);
  }
  return Template(*text, names, file).render(values);
}

int main(int argc, char** argv) try {
  using namespace ralph;
  if (argc != 3) {
    fail("the usage is `write_manual TEMPLATES SHARE`");
  }
  const fs::path templates = argv[1];
  const fs::path share = argv[2];
  replace_file(share / "man/man1/ralph.1", man_page(templates));
  replace_file(share / "bash-completion/completions/ralph", completion_script(templates, "bash"));
  replace_file(share / "zsh/site-functions/_ralph", completion_script(templates, "zsh"));
  replace_file(share / "fish/vendor_completions.d/ralph.fish", completion_script(templates, "fish"));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
