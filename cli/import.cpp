#include "traces/text/import.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"

namespace gcsim::cli {
namespace {

class Import final : public Command {
 public:
  Description describe() override {
    return {"import",
            "Make a trace from its plain text form, or from a GarCoSim trace",
            "gcsim import events.txt -o trace.bin",
            {{"file", &input_, "The text", Role::input, required},
             {"-o,--output", &output_, "The trace to write", Role::output, required},
             arguments_.option()}};
  }

  int run() override {
    warn(import_text(input_, output_, arguments_.choice()));
    return done;
  }

 private:
  std::string input_;
  std::string output_;
  KeepArgumentsFlag arguments_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace gcsim::cli
