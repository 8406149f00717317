#include "api/requests.hpp"

#include <sys/wait.h>

#include <bit>
#include <charconv>

#include "analysis/compare/measurement_files.hpp"
#include "analysis/inference/measured_scenario.hpp"
#include "analysis/inference/tree_prediction.hpp"
#include "analysis/report/csv.hpp"
#include "analysis/sweep/request.hpp"
#include "runtimes/list.hpp"
#include "traces/error.hpp"
#include "traces/output_file.hpp"

namespace gcsim::commands {
namespace {

bool is_zero(const std::string& time) { return time == "0" || time == "0s"; }

// A plain number is seconds, as it is to sleep and timeout.
double window_seconds(const char* flag, const std::string& text) {
  constexpr double a_year = 365 * 86'400;
  const bool is_plain = text.find_first_not_of("0123456789.") == std::string::npos;
  const double seconds = parse_seconds(is_plain ? text + 's' : text);
  if (seconds > a_year) throw UsageError("{} must be at most a year", flag);
  return seconds;
}

Figure limit_on_share(const char* flag, const std::string& percent) {
  const Figure share = share_of(percent);
  if (!percent.empty() && !(share > 0.0 && share <= 1.0))
    throw UsageError("{} {}: expected a percentage such as 10", flag, percent);
  return share;
}

}  // namespace

record::Target target_of(const Program& it) {
  record::Target target{it.command, it.processes, arguments_of(it.keep_arguments)};
  target.in_turns = it.in_turns;
  if ((it.after + it.length + it.load).empty()) return target;
  if (it.in_turns)
    throw UsageError("--in-turns does not go with a window, which is of the wall clock");
  record::Window& window = target.window.emplace(record::Window{.load = it.load});
  if (!it.after.empty() && !is_zero(it.after))
    window.after_seconds = window_seconds("--after", it.after);
  if (is_zero(it.length)) throw UsageError("--for must be more than 0");
  if (!it.length.empty()) window.seconds = window_seconds("--for", it.length);
  return target;
}

Figure share_of(const std::string& percent) {
  const char* end = percent.data() + percent.size() - percent.ends_with('%');
  double number = -1;
  const bool is_whole = std::from_chars(percent.data(), end, number).ptr == end;
  return is_whole && number >= 0 && number < 1e9 ? number / 100 : Figure();
}

Goal goal_of(const Limits& it) {
  Goal goal{.least = parse_objective(it.minimize), .same_input = it.same_input};
  if (!it.max_memory.empty()) goal.memory_bytes = parse_bytes(it.max_memory).real();
  if (goal.memory_bytes && *goal.memory_bytes < (1 << 20) &&
      std::isdigit(it.max_memory.back()) != 0)
    throw UsageError("--max-memory {0}: give a unit, as in {0}MiB", it.max_memory);
  if (!it.max_pause.empty()) goal.pause_seconds = parse_seconds(it.max_pause);
  if (!it.max_p99.empty()) goal.p99_seconds = parse_seconds(it.max_p99);
  if (!it.max_delay.empty()) goal.delay_seconds = parse_seconds(it.max_delay);
  goal.gc_share = limit_on_share("--max-gc-share", it.max_gc_share);
  goal.paused_share = limit_on_share("--max-paused", it.max_paused);
  return goal;
}

Scenario scenario_of(const Setting& setting, const Trace& trace) {
  const Model& model = chosen_model(trace, setting.model);
  return {&model, parse_settings(model.settings, setting.set)};
}

PredictionOptions options_of(const Pricing& it) {
  if (!std::has_single_bit(it.cache_sampling) ||
      it.cache_sampling > MemoryHierarchy::max_sampling) {
    throw UsageError("--cache-sampling {}: expected 1, 2, 4, 8 or 16", it.cache_sampling);
  }
  PredictionOptions options{choose_profile(it.profile), !it.no_cache,
                            static_cast<unsigned>(it.cache_sampling)};
  if (it.no_prefetch) options.profile.geometry.prefetch = false;
  return options;
}

std::vector<std::vector<Result>> baselines_of(const Pricing& pricing, const Strings& traces,
                                              Warnings& warnings) {
  if (!pricing.baselines.empty() && pricing.baselines.size() != traces.size())
    throw UsageError("give --baseline once for each trace, in the same order");
  std::vector<std::vector<Result>> loaded;
  for (std::size_t i = 0; i < pricing.baselines.size(); ++i) {
    loaded.push_back(load_baseline(pricing.baselines[i], TraceFile(traces[i])));
    add_new(warnings, caveats_of(loaded.back().front()));
  }
  return loaded;
}

Predictor predictor_of(const Pricing& pricing, const Workload& workload, const Listener& listener,
                       Warnings& warnings) {
  const Trace& trace = workload.recording();
  Baseline baseline;
  for (const std::vector<Result>& it : baselines_of(pricing, {trace.path()}, warnings))
    baseline = as_baseline(it, trace);
  const Progress progress = progress_of(listener, "Replaying the baseline");
  if (workload.is_tree())
    return predictor_of_tree(workload, options_of(pricing), baseline, progress);
  Predictor predictor(trace, options_of(pricing));
  predictor.scale_to(baseline, progress);
  return predictor;
}

Progress progress_of(const Listener& listener, std::string_view task) {
  if (!listener.progress) return {};
  return [&listener, task](double done) { listener.progress(task, done); };
}

void pass_on(int wait_status, Reply& reply) {
  reply.wait_status = wait_status;
  if (wait_status != 0)
    reply.status =
        WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Prediction prediction_of(const Result& result) {
  Prediction prediction{result.model, result.settings, {}, result.out_of_memory, {}};
  for (const Warning& it : result.warnings) prediction.warnings.push_back(it.text);
  for (const FigureSpec& spec : figure_specs()) {
    if (const Figure figure = spec.of(result)) prediction.figures[spec.path()] = *figure;
  }
  return prediction;
}

void write(const Pictures& pictures, std::span<const Result> rows,
           const std::function<std::string()>& page) {
  if (!pictures.csv.empty()) write_file(pictures.csv, to_csv(rows));
  if (!pictures.html.empty()) write_file(pictures.html, page());
}

Status status_of(const std::exception& error) {
  return dynamic_cast<const UsageError*>(&error) != nullptr ? bad_usage : failed;
}

}  // namespace gcsim::commands
