#include "analysis/report/census_report.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "runtimes/list.hpp"
#include "traces/json_file.hpp"

namespace gcsim::cli {
namespace {

class Info final : public Command {
 public:
  Description describe() override {
    return {"info",
            "Say what is in a trace",
            "gcsim info trace.bin",
            {{"trace", &trace_, "The trace", Role::input, required},
             {"--json", &json_, "Print JSON"},
             arguments_.option()}};
  }

  int run() override {
    const Trace trace = open_trace(trace_, arguments_.choice());
    const Census census = take_census(trace, ProgressBar("Reading").callback());
    print(json_ ? pretty(to_json(trace, census)) : report(trace, census));
    warn(trace.summary().ending.warnings);
    return done;
  }

 private:
  std::string trace_;
  bool json_ = false;
  KeepArgumentsFlag arguments_;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace gcsim::cli
