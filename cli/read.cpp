#include "analysis/readers/reading_report.hpp"
#include "analysis/readers/recognise.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "traces/error.hpp"

namespace gcsim::cli {
namespace {

class ReadFile final : public Command {
 public:
  Description describe() override {
    return {"read",
            "Say what a profile, GC statistics or a GC log holds",
            "gcsim read gc.log",
            {{"file", &file_, "The file, or - for standard input", Role::input, required},
             {"--format", &format_, "The format to read, if the file holds several"},
             {"--json", &json_, "Print JSON"}}};
  }

  int run() override {
    const std::optional<Reading> reading =
        recognise_file(file_ == "-" ? "/dev/stdin" : file_, format_);
    if (!reading) {
      throw Error("{}: found no {} in it", file_,
                  format_.empty() ? "gprof or perf profile, folded stacks, OCaml, olly or MMTk "
                                    "statistics, or HotSpot or GraalVM log"
                                  : format_);
    }
    print(json_ ? to_json_text(*reading) : report(*reading));
    warn(reading->result.warnings);
    return done;
  }

 private:
  std::string file_;
  std::string format_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> read_command() { return std::make_unique<ReadFile>(); }

}  // namespace gcsim::cli
