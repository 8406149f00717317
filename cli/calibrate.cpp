#include <fmt/format.h>

#include "analysis/calibration/fit.hpp"
#include "analysis/calibration/probes.hpp"
#include "analysis/report/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "runtimes/list.hpp"
#include "traces/json_file.hpp"
#include "traces/stored_warnings.hpp"

namespace gcsim::cli {
namespace {

class Calibrate final : public Command {
 public:
  Description describe() override {
    return {
        "calibrate",
        "Fit this machine's costs, in about a minute, and save them for later commands",
        "gcsim calibrate",
        {{"-o,--output", &output_, "Where to save (default: where other commands look)",
          Role::output},
         {"--runtime", &runtime_,
          runtime_names() + " (default: the first that has a compiler here)"},
         {"--from", &prior_, "The profile to start from (default: the shipped one)", Role::input},
         {"--runs", &options_.runs, "Runs of each program at each setting (default: 1)"},
         {"--callgrind", &options_.callgrind, "Also fit instruction counts, with valgrind. Slow"},
         {"--json", &json_, "Print JSON"}}};
  }

  void add_implied_files(FileGuard& guard) override {
    if (output_.empty()) guard.writes("the saved profile", user_profile_path());
  }

  int run() override {
    if (options_.runs == 0) throw UsageError("--runs must be at least 1");
    const std::optional<Compiler> compiler = chosen_compiler();
    if (output_.empty()) {
      output_ = user_profile_path();
      std::filesystem::create_directories(std::filesystem::absolute(output_).parent_path());
    }
    check_writable(output_);
    Profile profile = prior_.empty() ? default_profile() : load_profile(prior_);
    probe(profile);
    std::vector<FitQuality> fits;
    Warnings warnings;
    if (compiler) {
      fits = fit_profile(profile, run_experiments(*compiler, profile.geometry, options_,
                                                  ProgressBar("Calibrating").callback()));
    } else {
      std::vector<std::string> compilers;
      for (const RealRuntime* it : real_runtimes())
        compilers.push_back(
            fmt::format("{} compiler ({})", it->guest().runtime, it->compilers().back()));
      warnings.push_back(warning::no_compiler(fmt::to_string(fmt::join(compilers, " or "))));
    }
    keep_other_families(profile);
    write_file(output_, to_json_text(profile));
    print(json_ ? as_json(profile, fits, warnings) : as_text(profile, fits));
    warn(warnings);
    return done;
  }

 private:
  static std::string runtime_names() {
    std::vector<std::string_view> names;
    for (const RealRuntime* runtime : real_runtimes()) names.push_back(runtime->name());
    return fmt::format("{}", fmt::join(names, " or "));
  }

  [[nodiscard]] std::optional<Compiler> chosen_compiler() const {
    for (const RealRuntime* runtime : real_runtimes()) {
      if (!runtime_.empty() && runtime_ != runtime->name()) continue;
      if (std::optional<Compiler> compiler = find_compiler(*runtime)) return compiler;
      if (!runtime_.empty()) throw Error("there is no compiler for {} on the PATH", runtime_);
    }
    if (!runtime_.empty()) throw UsageError("--runtime {}: expected {}", runtime_, runtime_names());
    return {};
  }

  // Each run fits one runtime, and must not undo what an earlier one fitted on this machine.
  void keep_other_families(Profile& profile) const {
    if (!std::filesystem::is_regular_file(output_)) return;
    try {
      const Profile saved = load_profile(output_);
      for (auto& [family, costs] : profile.families) {
        const Costs& earlier = saved.families.at(family);
        if (!costs.calibrated && earlier.calibrated && saved.machine == profile.machine)
          costs = earlier;
      }
    } catch (const Error&) {
      // A damaged profile is simply replaced.
    }
  }

  static void probe(Profile& profile) {
    profile.machine = cpu_name();

    profile.hertz = probe_hertz();
    profile.geometry = host_geometry();
    adopt_latencies(profile, probe_latencies(profile.geometry, profile.hertz));
    profile.geometry.caches.back().size = probe_last_level_size(profile.geometry);
  }

  [[nodiscard]] std::string as_text(const Profile& profile,
                                    const std::vector<FitQuality>& fits) const {
    const auto [l2, l3, memory, page_fault] = profile.latencies;
    Table table("lrrr");
    if (!fits.empty()) table.add({"Fit", "equations", "median error", "90th percentile"});
    for (const FitQuality& fit : fits) {
      table.add({"  " + fit.what, std::to_string(fit.equations), format_share(fit.median_error),
                 format_share(fit.p90_error)});
    }
    return fmt::format(
        "{} at {:.2f} GHz, with {} of last-level cache to itself\n"
        "Cycles: {:.0f} for L2, {:.0f} for L3, {:.0f} for memory, {:.0f} for a page fault\n{}Saved "
        "as {}\n",
        profile.machine, profile.hertz / 1e9,
        format_bytes(profile.geometry.caches.back().size.real()), l2.count, l3.count, memory.count,
        page_fault.count, table.text(), output_);
  }

  [[nodiscard]] std::string as_json(const Profile& profile, const std::vector<FitQuality>& fits,
                                    const Warnings& warnings) const {
    Json rows = Json::array();
    for (const FitQuality& fit : fits) {
      rows.push_back({{"what", fit.what},
                      {"equations", fit.equations},
                      {"median_error", fit.median_error},
                      {"p90_error", fit.p90_error}});
    }
    Json out{{"schema", 1},
             {"kind", "calibration"},
             {"path", output_},
             {"profile", Json::parse(to_json_text(profile))},
             {"fits", rows}};
    put_warnings(out, warnings);
    return pretty(out);
  }

  std::string output_;
  std::string runtime_;
  std::string prior_;
  ExperimentOptions options_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> calibrate_command() { return std::make_unique<Calibrate>(); }

}  // namespace gcsim::cli
