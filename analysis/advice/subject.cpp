#include "analysis/advice/subject.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "analysis/inference/measured_scenario.hpp"
#include "runtimes/list.hpp"
#include "sim/engines/saved_work.hpp"
#include "sim/minimum_heap.hpp"
#include "sim/parallel.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

Usage usage_of(std::deque<Subject>& subjects, const Model& model) {
  const Trace& first = subjects.front().trace();
  Usage usage{.options = first.summary().ending.options,
              .at_start = first.starting_settings({&model}).values(),
              .same_model = subjects.front().exact().current().model == &model};
  const std::optional<OtherProcesses>& others = first.summary().ending.others;
  usage.has_several_processes = subjects.size() > 1 && others && others->only_its_own;
  usage.model = first.unmodelled_collector();
  if (usage.model.empty()) usage.model = first.model().name;
  usage.same_model &= first.unmodelled_collector().empty();
  if (!first.header().command.empty() && first.is_of_runtime(model))
    usage.executable = std::filesystem::path(first.header().command.front()).filename();
  for (Subject& subject : subjects) {
    const Settings& own = subject.exact().current_outcome().set_by_program;
    usage.off_heap =
        std::max(usage.off_heap, subject.exact().current_outcome().statistics.peak_off_heap);
    const SelfTuning tuning = subject.trace().summary().ending.self_tuning;
    const bool holds =
        tuning == SelfTuning::always || (tuning == SelfTuning::never && !own.empty());
    for (const SettingSpec& spec : model.settings) {
      if (const auto found = own.find(spec.name); found != own.end())
        usage.set_by_program.insert(*found);
      if (holds && !spec.alias.empty()) usage.held.emplace(spec.name);
    }
  }
  return usage;
}

}  // namespace

Subject::Subject(const std::filesystem::path& path, const PredictionOptions& options,
                 const std::vector<Result>& baseline, const Model* reference, bool fresh)
    : trace_(open_trace(path)),
      baseline_(as_baseline(baseline, trace_)),
      exact_(trace_, options, {reference != nullptr ? reference : &trace_.model()}, fresh,
             [this](bool cache_model) -> const Pricer& { return predictor(cache_model); }) {}

const Predictor& Subject::predictor(bool cache_model) {
  cache_model &= exact_.options().cache_model;
  return predictors_[cache_model].get([&] {
    PredictionOptions options = exact_.options();
    options.cache_model = cache_model;
    Predictor predictor(trace_, std::move(options));
    std::vector<Replayed> replays(baseline_.size());
    exact_.current_outcome();
    // Isolated, so that this thread takes up no other task that would wait for the predictor.
    tbb::this_task_arena::isolate([&] {
      for_each_index(baseline_.size(),
                     [&](std::size_t i) { replays[i] = exact_.unscaled(baseline_[i].scenario); });
    });
    predictor.scale_to(baseline_, replays);
    return predictor;
  });
}

Result Subject::scaled(Engine& engine, const Scenario& scenario) {
  Result result = engine.estimate(scenario);
  exact_.add_steady_memory(*scenario.model, result);
  if (!engine.follows_a_replay()) predictor().warn_of_evidence(result);
  predictor().warn_of_prices(*scenario.model, result);
  return result;
}

Result Subject::corrected(Engine& engine, const Scenario& scenario) {
  Result result = scaled(engine, scenario);
  predictor(!engine.has_rough_prices()).correct(result);
  return result;
}

const std::string& Subject::digest() const { return exact_.saved().digest(); }
Warnings Subject::warnings() const { return exact_.saved().warnings(); }

Bytes Subject::minimum_heap(const Scenario& scenario) {
  const std::string key = fmt::format("minimum {} {}", scenario.model->name,
                                      format_settings(scenario.model->settings, scenario.pinned));
  SavedWork& saved = exact_.saved();
  return saved.shared<Bytes>(key, [&] {
    return gcsim::minimum_heap(trace_, scenario, saved.shared<std::vector<bool>>("fullest", [&] {
      return fullest_epochs(trace_);
    }));
  });
}

Engine& Subject::fast(const Model& model) {
  std::unique_ptr<Engine>& engine = fast_[&model];
  if (!engine) engine = model.make_fast_engine(model, exact_);
  return *engine;
}

bool has_model(const Trace& trace, const Result& run) {
  return trace.unmodelled_collector().empty() && model_of_measured(run.model) == &trace.model();
}

std::deque<Subject> subjects_to_search(std::span<const std::filesystem::path> traces,
                                       PredictionOptions options, const Result& first_run) {
  options.is_for_search = true;
  const Trace first = open_trace(traces.front());
  // The processes of a build cannot be told apart from one run to the next.
  std::vector<Result> baseline;
  if (has_model(first, first_run) && traces.size() == 1) baseline.push_back(first_run);
  std::deque<Subject> subjects;
  for (const std::filesystem::path& trace : traces) {
    const Model& other =
        subjects.emplace_back(trace, options, baseline, nullptr, true).trace().model();
    if (&other != &first.model())
      throw Error("its processes run on both {} and {}: name those of one with --process",
                  first.model().name, other.name);
  }
  return subjects;
}

Usages usages_of(std::deque<Subject>& subjects, std::span<const Model* const> models) {
  Usages all;
  for (const Model* model : models) {
    if (!all.contains(model)) all[model] = usage_of(subjects, *model);
  }
  return all;
}

}  // namespace gcsim
