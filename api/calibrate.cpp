
#include "analysis/calibration/probes.hpp"
#include "analysis/report/calibration_report.hpp"
#include "api/requests.hpp"
#include "runtimes/list.hpp"
#include "traces/output_file.hpp"

namespace gcsim::commands {
namespace {

std::optional<Compiler> chosen_compiler(const std::string& name) {
  for (const RealRuntime* runtime : real_runtimes()) {
    if (!name.empty() && name != runtime->name()) continue;
    if (std::optional<Compiler> compiler = find_compiler(*runtime)) return compiler;
    if (!name.empty()) throw Error("there is no compiler for {} on the PATH", name);
  }
  if (!name.empty())
    throw UsageError("--runtime {}: expected {}", name, fmt::join(models().runtimes, " or "));
  return {};
}

// Each run fits one runtime, and must not undo what an earlier one fitted on this machine.
void keep_other_families(Profile& profile, const std::string& path) {
  if (!std::filesystem::is_regular_file(path)) return;
  try {
    const Profile saved = load_profile(path);
    for (auto& [family, costs] : profile.families) {
      const Costs& earlier = saved.families.at(family);
      if (!costs.calibrated && earlier.calibrated && saved.machine == profile.machine)
        costs = earlier;
    }
  } catch (const Error&) {
    // A damaged profile is simply replaced.
  }
}

void probe(Profile& profile) {
  profile.machine = Origin::here().machine;

  profile.hertz = probe_hertz();
  profile.geometry = host_geometry();
  adopt_latencies(profile, probe_latencies(profile.geometry, profile.hertz));
  profile.geometry.caches.back().size = probe_last_level_size(profile.geometry);
}

}  // namespace

Reply calibrate(const CalibrateRequest& it, const Listener& listener) {
  if (it.runs == 0) throw UsageError("--runs must be at least 1");
  const std::optional<Compiler> compiler = chosen_compiler(it.runtime);
  const std::string path = it.output.empty() ? user_profile_path().string() : it.output;
  if (it.output.empty())
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  FileGuard()
      .reads("--from", it.from)
      .writes(it.output.empty() ? "the saved profile" : "-o", path)
      .check();
  Calibration made{path, it.from.empty() ? default_profile() : load_profile(it.from)};
  probe(made.profile);
  if (compiler) {
    made.fits = fit_profile(
        made.profile, run_experiments(*compiler, made.profile.geometry, {it.runs, it.callgrind},
                                      progress_of(listener, "Calibrating")));
  } else {
    Strings compilers;
    for (const RealRuntime* runtime : real_runtimes())
      compilers.push_back(
          fmt::format("{} compiler ({})", runtime->guest().runtime, runtime->compilers().back()));
    made.warnings = {warning::no_compiler(fmt::to_string(fmt::join(compilers, " or ")))};
  }
  keep_other_families(made.profile, path);
  write_file(path, to_json_text(made.profile));
  Reply reply{.warnings = made.warnings};
  describe(reply, std::move(made));
  return reply;
}

}  // namespace gcsim::commands
