#include "sim/engines/exact_engine.hpp"

#include <oneapi/tbb/task_arena.h>

#include "sim/engines/saved_work.hpp"
#include "sim/parallel.hpp"
#include "traces/json_file.hpp"

namespace gcsim {
namespace {

// Stands for all that a replay's pauses depend on and its outcome does not.
std::size_t digest_of_prices(const Predictor& predictor) {
  const Scale& scale = predictor.scale();
  return std::hash<Json>()(
      Json{to_json(predictor.options().profile), scale.minor, scale.major, scale.mutator_seconds});
}

}  // namespace

struct ExactEngine::Replay {
  Replayed replayed;

  template <class Archive>
  void serialize(Archive& archive) {
    Outcome& outcome = replayed.outcome;
    archive(outcome.statistics, outcome.accounts, outcome.settings, outcome.set_by_program,
            outcome.coming, replayed.pauses, replayed.minor_in_longest, replayed.stopped_share);
  }
};

ExactEngine::ExactEngine(const Trace& trace, PredictionOptions options, Baseline baseline,
                         Scenario current, bool fresh)
    : unscaled_(trace, std::move(options)),
      baseline_(std::move(baseline)),
      current_(std::move(current)),
      saved_(std::make_unique<SavedWork>(trace.path(), fresh)) {
  const Profile& profile = unscaled_.options().profile;
  machine_ = Json{unscaled_.options().cache_sampling, profile.mapping, to_json(profile)["geometry"]}
                 .dump();
}

ExactEngine::~ExactEngine() = default;

void ExactEngine::prepare(std::span<const Scenario> /*grid*/) {
  current_outcome();
  predictor();
}

const Predictor& ExactEngine::predictor() {
  return scaled_.get([&] { return predictor_with(options()); });
}

Predictor ExactEngine::predictor_with(PredictionOptions options) {
  Predictor predictor(trace(), std::move(options));
  std::vector<Replayed> replays(baseline_.size());
  current_outcome();
  // Isolated, so that this thread takes up no other task that would wait for the predictor.
  tbb::this_task_arena::isolate([&] {
    for_each_index(baseline_.size(), [&](std::size_t i) {
      replays[i] = replayed(unscaled_, simplest(baseline_[i].scenario), true);
    });
  });
  predictor.scale_to(baseline_, replays);
  return predictor;
}

Result ExactEngine::predict(const Predictor& predictor, const Scenario& scenario) {
  return predictor.price(scenario, replayed(predictor, simplest(scenario), true));
}

Outcome ExactEngine::outcome(const Scenario& scenario) {
  return replayed(unscaled_, scenario, false).outcome;
}

const Outcome& ExactEngine::current_outcome() {
  return current_outcome_.get([&] { return replayed(unscaled_, current_, false).outcome; });
}

Settings ExactEngine::final_settings(const Scenario& scenario) {
  LiveSettings live = trace().starting_settings(scenario);
  for (const auto& [name, value] : current_outcome().set_by_program) live.program_sets(name, value);
  return live.values();
}

// Without the pins that change nothing, so that equal scenarios are replayed once.
Scenario ExactEngine::simplest(const Scenario& scenario) {
  const LiveSettings unpinned = trace().starting_settings({scenario.model});
  Scenario simple = scenario;
  std::erase_if(simple.pinned, [&](const auto& pin) {
    return unpinned.values().at(pin.first) == pin.second &&
           !current_outcome().set_by_program.contains(pin.first);
  });
  return simple;
}

Replayed ExactEngine::replayed(const Predictor& predictor, const Scenario& scenario,
                               bool with_pauses) {
  const std::string run =
      fmt::format("{} {} {} {} {}", scenario.model->name, predictor.options().cache_model, machine_,
                  format_settings(scenario.model->settings, scenario.pinned),
                  scenario.model->asks_clock ? digest_of_prices(unscaled_) : 0);
  const std::string priced = fmt::format("{} {}", run, digest_of_prices(predictor));
  if (const std::optional<Replayed> found = find(with_pauses ? priced : run)) return *found;
  Replay replay{run_once(predictor, scenario, run)};
  replay.replayed.outcome.phases.clear();  // a fast engine has none to set beside them
  for (const std::string& key : {run, priced}) {
    saved_->save(key, replay);
    const std::scoped_lock lock(mutex_);
    replays_[key] = replay.replayed;
  }
  return replay.replayed;
}

// What was replayed before the baseline's scale was known is wanted again with it.
Replayed ExactEngine::run_once(const Predictor& predictor, const Scenario& scenario,
                               const std::string& key) {
  if (const std::scoped_lock lock(mutex_); logs_.contains(key))
    return predictor.run_again(logs_.at(key).outcome, logs_.at(key).collections);
  const auto feed = [&](TraceSink& sink, Collector& /*collector*/) {
    reads_ahead_ ? trace().read_ahead(sink) : trace().read(sink);
  };
  if (&predictor != &unscaled_) return predictor.run(scenario, {}, {}, feed);
  Log log;
  Replayed replayed = predictor.run(scenario, {}, {}, feed, &log.collections);
  log.outcome = replayed.outcome;
  const std::scoped_lock lock(mutex_);
  logs_[key] = std::move(log);
  return replayed;
}

std::optional<Replayed> ExactEngine::find(const std::string& key) {
  if (const std::scoped_lock lock(mutex_); replays_.contains(key)) return replays_.at(key);
  const std::optional<Replay> replay = saved_->find<Replay>(key);
  if (!replay) return {};
  const std::scoped_lock lock(mutex_);
  return replays_[key] = replay->replayed;
}

}  // namespace gcsim
