#include "analysis/advice/subject.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "analysis/advice/tree_engine.hpp"
#include "analysis/inference/measured_scenario.hpp"
#include "runtimes/list.hpp"
#include "sim/engines/saved_work.hpp"
#include "sim/minimum_heap.hpp"
#include "sim/parallel.hpp"
#include "sim/take_census.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

Usage usage_of(std::deque<Subject>& subjects, const Model& model) {
  const Trace& first = subjects.front().main().trace();
  Usage usage{.options = first.summary().ending.options,
              .at_start = first.starting_settings({&model}).values(),
              .same_model = subjects.front().current().model == &model,
              .command = first.header().command};
  const std::optional<OtherProcesses>& others = subjects.front().trace().summary().ending.others;
  usage.are_named = others && others->only_its_own;
  usage.has_several_processes =
      subjects.front().workload().is_tree() || (subjects.size() > 1 && usage.are_named);
  usage.model = first.unmodelled_collector();
  if (usage.model.empty()) usage.model = first.model().name;
  usage.same_model &= first.unmodelled_collector().empty();
  if (!first.header().command.empty() && first.is_of_runtime(model))
    usage.executable = std::filesystem::path(first.header().command.front()).filename();
  for (Subject& subject : subjects) {
    const Settings& own = subject.main().current_outcome().set_by_program;
    usage.off_heap =
        std::max(usage.off_heap, subject.main().current_outcome().statistics.peak_off_heap);
    const SelfTuning tuning = subject.main().trace().summary().ending.self_tuning;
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
    : workload_(open_trace(path), Workload::a_sample), baseline_(as_baseline(baseline, trace())) {
  for (std::size_t i = 0; i < workload_.size(); ++i) {
    const Trace& it = workload_.process(i);
    processes_.emplace_back(
        it, options, Scenario{reference != nullptr ? reference : &it.model()}, fresh,
        [this, i](bool cache_model) -> const Pricer& { return pricer_for(i, cache_model); });
    if (!workload_.is_tree()) return;
    PredictionOptions cacheless = options;
    cacheless.cache_model = false;
    unscaled_.emplace_back(it, cacheless);
    unscaled_.emplace_back(it, options);
  }
  exact_tree_ = std::make_unique<TreeEngine>(workload_, processes_, nullptr);
}

const Pricer& Subject::pricer_for(std::size_t process, bool cache_model) {
  if (workload_.is_tree()) return unscaled_[2 * process + cache_model];
  return predictor(cache_model);
}

const Predictor& Subject::predictor(bool cache_model) {
  cache_model &= main().options().cache_model;
  return predictors_[cache_model].get([&] {
    PredictionOptions options = main().options();
    options.cache_model = cache_model;
    Predictor predictor(trace(), std::move(options));
    if (workload_.is_tree()) {
      predictor.correct_by(baseline_, [&](const Scenario& it) { return exact().estimate(it); });
      return predictor;
    }
    std::vector<Replayed> replays(baseline_.size());
    main().current_outcome();
    // Isolated, so that this thread takes up no other task that would wait for the predictor.
    tbb::this_task_arena::isolate([&] {
      for_each_index(baseline_.size(),
                     [&](std::size_t i) { replays[i] = main().unscaled(baseline_[i].scenario); });
    });
    predictor.scale_to(baseline_, replays);
    return predictor;
  });
}

Result Subject::scaled(Engine& engine, const Scenario& scenario) {
  Result result = engine.estimate(scenario);
  if (!workload_.is_tree()) main().add_steady_memory(*scenario.model, result);
  if (!engine.follows_a_replay()) predictor().warn_of_evidence(result);
  predictor().warn_of_prices(*scenario.model, result);
  return result;
}

Result Subject::corrected(Engine& engine, const Scenario& scenario) {
  Result result = scaled(engine, scenario);
  predictor(!engine.has_rough_prices()).correct(result);
  return result;
}

std::string Subject::digest() const {
  std::string all;
  for (const ExactEngine& it : processes_) all += it.saved().digest();
  return all;
}

Warnings Subject::warnings() const { return processes_.front().saved().warnings(); }

Bytes Subject::live_data() {
  return main().saved().shared<Bytes>("live",
                                      [&] { return take_census(main().trace()).peak_live; });
}

Bytes Subject::minimum_heap(const Scenario& scenario) {
  const std::string key = fmt::format("minimum {} {}", scenario.model->name,
                                      format_settings(scenario.model->settings, scenario.pinned));
  Bytes most;
  for (const ExactEngine& it : processes_) {
    SavedWork& saved = it.saved();
    most = std::max(most, saved.shared<Bytes>(key, [&] {
      return gcsim::minimum_heap(
          it.trace(), scenario,
          saved.shared<std::vector<bool>>("fullest", [&] { return fullest_epochs(it.trace()); }));
    }));
  }
  return most;
}

Engine& Subject::fast(const Model& model) {
  std::unique_ptr<Engine>& engine = fast_[&model];
  if (!engine) {
    engine = workload_.is_tree() ? std::make_unique<TreeEngine>(workload_, processes_, &model)
                                 : model.make_fast_engine(model, main());
  }
  return *engine;
}

Bytes most_live_data(std::deque<Subject>& subjects) {
  Bytes most;
  for (Subject& it : subjects) most = std::max(most, it.live_data());
  return most;
}

bool has_model(const Trace& trace, const Result& run) {
  return trace.unmodelled_collector().empty() && model_of_measured(run.model) == &trace.model();
}

std::deque<Subject> subject_to_search(const std::filesystem::path& trace, PredictionOptions options,
                                      const Result& first_run) {
  options.is_for_search = true;
  std::vector<Result> baseline;
  // A tree is only corrected by runs, which the search does itself.
  if (const Trace it = open_trace(trace); has_model(it, first_run) && !it.is_tree())
    baseline.push_back(first_run);
  std::deque<Subject> subjects;
  subjects.emplace_back(trace, options, baseline, nullptr, true);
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
