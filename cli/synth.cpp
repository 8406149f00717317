#include "traces/text/synth.hpp"
#include "analysis/report/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "heap/settings.hpp"
#include "traces/json_file.hpp"
#include "traces/writer.hpp"

namespace gcsim::cli {
namespace {

class Synth final : public Command {
 public:
  Description describe() override {
    std::string patterns = "One of:";
    for (const auto& [name, help] : synth_patterns())
      patterns += fmt::format("\n{}: {}", name, help);
    return {"synth",
            "Make a synthetic trace with known answers",
            "gcsim synth queue --allocate 1GiB --live 10MiB -o queue.bin",
            {{"pattern", &pattern_, patterns, Role::other, required},
             {"-o,--output", &output_, "The trace to write", Role::output, required},
             {"--allocate", &allocation_, "How much to allocate (default: 64MiB)"},
             {"--live", &live_, "How much to keep reachable (default: 1MiB)"},
             {"--seed", &seed_, "The same seed gives the same trace (default: 1)"},
             {"--json", &json_, "Print the answers as JSON"}}};
  }

  int run() override {
    const SynthOptions options{pattern_, parse_bytes(allocation_), parse_bytes(live_), seed_};
    TraceWriter writer(output_, synth_header(options));
    const auto [allocated, live] = synthesize(options, writer);
    writer.finish();
    print(json_ ? pretty({{"allocated_bytes", allocated.count}, {"final_live_bytes", live.count}})
                : fmt::format("Synthetic trace: {} allocated, {} reachable at the end\n",
                              format_bytes(allocated.real()), format_bytes(live.real())));
    return done;
  }

 private:
  std::string pattern_;
  std::string output_;
  std::string allocation_ = "64MiB";
  std::string live_ = "1MiB";
  std::uint64_t seed_ = 1;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> synth_command() { return std::make_unique<Synth>(); }

}  // namespace gcsim::cli
