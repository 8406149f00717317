#include "analysis/sweep/subject.hpp"

#include "heap/thinning.hpp"
#include "sim/minimum_heap.hpp"
#include "traces/json_file.hpp"

namespace gcsim {

Subject::Subject(const std::filesystem::path& path, const PredictionOptions& options,
                 std::optional<Result> baseline, const Model* reference, bool fresh)
    : trace_(path),
      reference_(reference != nullptr ? *reference : default_model(trace_.header())),
      digest_(digest_of(path)),
      saved_(path, digest_, fresh),
      predictor_(trace_, options),
      baseline_(std::move(baseline)) {
  machine_ = Json{options.cache_model, options.cache_sampling, options.profile.mapping,
                  to_json(options.profile)["geometry"]}
                 .dump();
  note_prices();
}

Bytes Subject::minimum_heap(const Scenario& scenario) {
  const std::string key = fmt::format("minimum {} {}", scenario.model->name,
                                      format_settings(scenario.model->settings, scenario.pinned));
  if (const std::optional<Bytes> found = saved_.find_size(key)) return *found;
  const Bytes minimum = gcsim::minimum_heap(trace_, scenario);
  saved_.save(key, minimum);
  return minimum;
}

void Subject::survey(std::span<const Scenario> estimated, Tasks& tasks) {
  PredictionOptions options = predictor_.options();
  const bool has_cache = std::exchange(options.cache_model, false);
  for (const Scenario& scenario : estimated) {
    if (!scenario.model->is_plan()) summaries_[scenario.model->family.weakness];
    if (scenario.model->is_plan() && has_cache && !cacheless_) cacheless_.emplace(trace_, options);
    if (is_worth_thinning(*scenario.model, trace_)) thinned_model_ = scenario.model;
  }
  if (thinned_model_ != nullptr) {
    tasks.emplace_back([this] {
      thinned_trace_ = saved_.derived_trace("thinned", [&](const std::filesystem::path& path) {
        thin_trace(trace_, path, thinning_grain(trace_));
      });
    });
  }
  for (auto& entry : summaries_) {
    tasks.emplace_back([this, weakness = entry.first, &summary = entry.second] {
      const std::string key = fmt::format("summary {}", ordinal(weakness));
      std::optional<Summary> found = saved_.find_summary(key);
      summary = found ? std::move(*found) : summarise(trace_, weakness);
      if (!found) saved_.save(key, summary);
    });
  }
  tasks.emplace_back([this] { current_ = replayed(predictor_, current(), false).outcome; });
}

void Subject::sample(std::span<const Scenario> estimated, Tasks& tasks) {
  std::map<const Model*, std::vector<Words>> nurseries;
  for (const Scenario& scenario : estimated) {
    const Settings settings = settings_at(scenario);
    if (can_estimate(*scenario.model, settings))
      nurseries[scenario.model].emplace_back(settings.at("s"));
  }
  for (const auto& [model, sizes] : nurseries) {
    std::vector<Words> sampled;
    if (model == current().model && can_estimate(*model, current_.settings)) {
      samples_[model].push_back(current());
      sampled.push_back(nursery_of(current_));
    }
    for (const Words size :
         missing_samples(predictor_.options().profile.geometry, sizes, sampled)) {
      const Scenario scenario = sample_scenario(*model, size);
      samples_[model].push_back(scenario);
      tasks.emplace_back([this, scenario] { outcome(scenario); });
    }
  }
  if (baseline_) tasks.emplace_back([this] { outcome(scenario_of(*baseline_, trace_.header())); });
}

void Subject::get_ready() {
  if (baseline_) {
    const Outcome at_baseline = outcome(scenario_of(*baseline_, trace_.header()));
    predictor_.scale_to(*baseline_, at_baseline);
    if (cacheless_) cacheless_->scale_to(*baseline_, at_baseline);
  }
  note_prices();
  if (thinned_trace_) {
    const Scenario plain{thinned_model_};
    thinned_.emplace(*thinned_trace_, predictor_, predictor_.price(plain, {outcome(plain), {}}));
  }
  for (const auto& [model, scenarios] : samples_) {
    std::vector<Outcome> outcomes;
    for (const Scenario& scenario : scenarios) outcomes.push_back(outcome(scenario));
    estimators_.try_emplace(model, predictor_, summaries_.at(model->family.weakness),
                            std::move(outcomes));
  }
}

Result Subject::estimate(const Scenario& scenario) {
  if (thinned_ && scenario.model == thinned_model_) return thinned_->estimate(scenario);
  if (cacheless_ && scenario.model->is_plan()) {
    Result result = cacheless_->price(scenario, replayed(*cacheless_, simplest(scenario), true));
    result.engine = "fast";
    return result;
  }
  const Settings settings = settings_at(scenario);
  const auto estimator = estimators_.find(scenario.model);
  if (estimator == estimators_.end() || !can_estimate(*scenario.model, settings))
    return replay(scenario);
  return estimator->second.estimate(scenario, Words{settings.at("s")});
}

Result Subject::replay(const Scenario& scenario) {
  return predictor_.price(scenario, replayed(predictor_, simplest(scenario), true));
}

// As they will be at the end of the run.
Settings Subject::settings_at(const Scenario& scenario) const {
  LiveSettings live = starting_settings(*scenario.model, trace_.header(), scenario.pinned);
  for (const auto& [name, value] : current_.set_by_program) live.program_sets(name, value);
  return live.values();
}

// Without the pins that change nothing, so that equal scenarios are replayed once.
Scenario Subject::simplest(const Scenario& scenario) const {
  const LiveSettings unpinned = starting_settings(*scenario.model, trace_.header(), {});
  Scenario simple = scenario;
  std::erase_if(simple.pinned, [&](const auto& pin) {
    return !current_.set_by_program.contains(pin.first) &&
           unpinned.values().at(pin.first) == pin.second;
  });
  return simple;
}

Replayed Subject::replayed(const Predictor& predictor, const Scenario& scenario, bool with_pauses) {
  const std::string key =
      fmt::format("{} {} {} {}", scenario.model->name, predictor.options().cache_model,
                  format_settings(scenario.model->settings, scenario.pinned), machine_);
  const auto serves = [&](const SavedWork::Replay& it) {
    return !with_pauses || it.prices == prices_;
  };
  if (const std::scoped_lock lock(mutex_); replays_.contains(key) && serves(replays_.at(key))) {
    return replays_.at(key).replayed;
  }
  std::optional<SavedWork::Replay> replay = saved_.find_replay(key);
  if (!replay || !serves(*replay)) {
    replay = {predictor.run(scenario), prices_};
    replay->replayed.outcome.phases.clear();  // the fast engine has none to set beside them
    saved_.save(key, *replay);
  }
  const std::scoped_lock lock(mutex_);
  return (replays_[key] = std::move(*replay)).replayed;
}

void Subject::note_prices() {
  const Scale& scale = predictor_.scale();
  const Json prices{to_json(predictor_.options().profile), scale.minor, scale.major,
                    scale.mutator_seconds};
  prices_ = std::to_string(std::hash<Json>()(prices));
}

}  // namespace gcsim
