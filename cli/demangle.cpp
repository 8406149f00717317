#include "analysis/readers/demangle.hpp"

#include <iostream>

#include "cli/command.hpp"
#include "cli/console.hpp"

namespace gcsim::cli {
namespace {

class Demangle final : public Command {
 public:
  Description describe() override {
    return {"demangle",
            "Spell OCaml's symbols as their source does",
            "nm program | gcsim demangle",
            {{"names", &names_, "The symbols (default: filter standard input)"}}};
  }

  int run() override {
    for (const std::string& name : names_) print(demangle(name) + '\n');
    if (!names_.empty()) return done;
    for (std::string line; std::getline(std::cin, line);) {
      print(demangle_text(line) + (std::cin.eof() ? "" : "\n"));
    }
    return done;
  }

 private:
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Command> demangle_command() { return std::make_unique<Demangle>(); }

}  // namespace gcsim::cli
