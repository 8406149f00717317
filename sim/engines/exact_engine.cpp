#include "sim/engines/exact_engine.hpp"

#include "sim/engines/saved_work.hpp"
#include "traces/json_file.hpp"

namespace gcsim {
namespace {

// Stands for all that a replay's pauses depend on and its outcome does not.
std::size_t digest_of_prices(const Pricer& pricer) {
  const Scale& scale = pricer.scale();
  return std::hash<Json>()(
      Json{to_json(pricer.options().profile), scale.minor, scale.major, scale.mutator_seconds});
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

ExactEngine::ExactEngine(const Trace& trace, PredictionOptions options, Scenario current,
                         bool fresh, ScaledPricer scaled)
    : unscaled_(trace, std::move(options)),
      current_(std::move(current)),
      saved_(std::make_unique<SavedWork>(trace.part(), fresh)),
      scaled_(std::move(scaled)) {
  const Profile& profile = unscaled_.options().profile;
  machine_ = Json{unscaled_.options().cache_sampling, profile.mapping, to_json(profile)["geometry"]}
                 .dump();
}

ExactEngine::~ExactEngine() = default;

void ExactEngine::prepare(std::span<const Scenario> /*grid*/) {
  current_outcome();
  pricer();
}

Result ExactEngine::predict(const Pricer& pricer, const Scenario& scenario) {
  return pricer.price_by_scale(scenario, replayed(pricer, simplest(scenario), true));
}

Outcome ExactEngine::outcome(const Scenario& scenario) {
  return replayed(unscaled_, scenario, false).outcome;
}

const Outcome& ExactEngine::current_outcome() {
  return current_outcome_.get([&] { return replayed(unscaled_, current_, false).outcome; });
}

const Summary& ExactEngine::summary(YoungWeakness weakness) {
  return saved_->shared<Summary>(fmt::format("summary {}", ordinal(weakness)),
                                 [&] { return summarise(trace(), weakness); });
}

void ExactEngine::add_steady_memory(const Model& model, Result& result) {
  if (!model.steady_state) return;
  const YoungWeakness weakness = model.steady_state->weakness;
  const Summary& fullest =
      fullest_.at(ordinal(weakness)).get([&] { return summary(weakness).at_its_fullest(); });
  pricer().add_steady_memory(model, fullest, result);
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

Replayed ExactEngine::replayed(const Pricer& pricer, const Scenario& scenario, bool with_pauses) {
  const std::string run =
      fmt::format("{} {} {} {} {}", scenario.model->name, pricer.options().cache_model, machine_,
                  format_settings(scenario.model->settings, scenario.pinned),
                  scenario.model->asks_clock ? digest_of_prices(unscaled_) : 0);
  const std::string priced = fmt::format("{} {}", run, digest_of_prices(pricer));
  if (const std::optional<Replayed> found = find(with_pauses ? priced : run)) return *found;
  Replay replay{run_once(pricer, scenario, run)};
  replay.replayed.outcome.phases.clear();  // a fast engine has none to set beside them
  for (const std::string& key : {run, priced}) {
    saved_->save(key, replay);
    const std::scoped_lock lock(mutex_);
    replays_[key] = replay.replayed;
  }
  return replay.replayed;
}

// What was replayed before the baseline's scale was known is wanted again with it.
Replayed ExactEngine::run_once(const Pricer& pricer, const Scenario& scenario,
                               const std::string& key) {
  if (const std::scoped_lock lock(mutex_); logs_.contains(key))
    return pricer.run_again(logs_.at(key).outcome, logs_.at(key).collections);
  const auto feed = [&](TraceSink& sink, Collector& /*collector*/) {
    reads_ahead_ ? trace().read_ahead(sink) : trace().read(sink);
  };
  if (&pricer != &unscaled_) return pricer.run(scenario, {}, {}, feed);
  Log log;
  Replayed replayed = pricer.run(scenario, {}, {}, feed, &log.collections);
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
