#include "traces/text/export.hpp"
#include "cli/command.hpp"

namespace gcsim::cli {
namespace {

class Export final : public Command {
 public:
  Description describe() override {
    return {
        "export",
        "Write a trace as plain text",
        "gcsim export trace.bin -o events.txt",
        {{"trace", &trace_, "The trace", Role::input, required},
         {"-o,--output", &output_, "The file to write (default: standard output)", Role::output},
         arguments_.option()}};
  }

  int run() override {
    const TraceFile trace(trace_, arguments_.choice());
    OutputFile file(output_);
    export_text(trace, file);
    file.commit();
    return done;
  }

 private:
  std::string trace_;
  std::string output_ = "-";
  KeepArgumentsFlag arguments_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace gcsim::cli
