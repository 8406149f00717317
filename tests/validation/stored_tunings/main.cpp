// Fits the priors, and replays tunings on stored runs. tunings.py calls it.
// Usage: score_tunings PROGRAMS DRAWS PRIORS. It prints each tuning's score.
#include <fmt/core.h>

#include "analysis/advice/choice.hpp"
#include "analysis/advice/guesswork.hpp"
#include "analysis/advice/subject.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"
#include "tests/validation/stored_tunings/fit_priors.hpp"
#include "tests/validation/stored_tunings/stored_program.hpp"
#include "traces/output_file.hpp"

namespace gcsim {
namespace {

constexpr std::size_t most_runs = 10;  // after the recording, as `tune` has by default
// As long as a usual tuning takes, with its recording and its simulation, and three times that.
constexpr std::array<std::size_t, 2> rivals_runs{10, 30};

enum class Simulator : std::uint8_t { none, fast, exact };

// Without a trace, runs are plain ones.
Result as_seen(const Result& run, Simulator simulator) {
  if (simulator != Simulator::none) return run;
  Result it = as_one_total(run);
  it.kind = Result::Kind::measured;
  set_times(it, {}, run.command_seconds());
  it.tree.cpu_seconds = it.time.total_seconds;
  it.memory.peak_resident_bytes = run.command_bytes();
  return it;
}

class SeenRuns final : public Evaluator {
 public:
  SeenRuns(StoredRuns& runs, Simulator simulator) : runs_(runs), simulator_(simulator) {}

  Evaluation evaluate(const Proposal& it) override {
    return {as_seen(*runs_.evaluate(it).result, simulator_)};
  }
  [[nodiscard]] std::size_t left() const override { return runs_.left(); }

 private:
  StoredRuns& runs_;
  Simulator simulator_;
};

struct Simulated : StoredProgram {
  // The results are kept beside the trace. tunings.py deletes them unless it is told not to.
  explicit Simulated(const Json& in) : StoredProgram(in) {
    const std::filesystem::path kept = trace.string() + ".estimates";
    if (!std::filesystem::exists(kept)) write_file(kept, simulate().dump());
    const Json both = parse_json_file(kept);
    estimates = results_from_json(both.at("estimates"));
    if (both.contains("replays")) replays = results_from_json(both["replays"]);
  }

  [[nodiscard]] Json simulate() const {
    std::deque<Subject> subjects = subject_to_search(trace, {default_profile()}, truth[0]);
    Subject& subject = subjects.front();
    std::vector<Scenario> grid{scenario_of(truth[0], subject.trace().header())};
    for (const Proposal& it : std::span(proposals).subspan(1))
      grid.push_back({it.model, it.changes});
    std::set<const Model*> prepared;
    std::vector<Result> fast;
    std::vector<Result> exact;
    for (const Scenario& it : grid) {
      if (prepared.insert(it.model).second) subject.fast(*it.model).prepare(grid);
      fast.push_back(subject.scaled(subject.fast(*it.model), it));
      if (is_fitted) exact.push_back(subject.scaled(subject.exact(), it));
    }
    Json both{{"estimates", to_json(fast)}};
    if (is_fitted) both["replays"] = to_json(exact);
    return both;
  }

  // Without the simulator, the runtime guesses from the current run. Where it makes no guess, only
  // the distances between settings are still the simulator's.
  [[nodiscard]] Result expected(std::size_t setting, Simulator simulator) const {
    if (simulator != Simulator::none)
      return (simulator == Simulator::fast ? estimates : replays)[setting];
    Result run = truth[0];
    run.tree = {};
    Result it = nearest_model(run.model).runtime().guess(run, truth[setting].settings);
    if (it.settings == run.settings && setting > 0) {
      const Result& own = estimates[setting];
      std::tie(it.model, it.settings, it.counts) = std::tie(own.model, own.settings, own.counts);
    }
    return as_one_total(it);
  }

  std::vector<Result> estimates, replays;
};

ObservedPrograms runs_of(std::span<const Simulated> programs, std::string_view runtime,
                         Simulator simulator, std::string_view left_out = "") {
  ObservedPrograms all;
  std::size_t moment = 0;
  for (const Simulated& it : programs) {
    if (it.runtime != runtime || !it.is_fitted || it.name == left_out) continue;
    all.emplace_back();
    for (std::size_t i = 0; i < 2 * it.truth.size(); ++i) {
      const std::size_t setting = i % it.truth.size();
      if (!it.expected(setting, simulator).out_of_memory)
        all.back().push_back(
            {it.expected(setting, simulator), as_seen(it.run(setting, moment++), simulator)});
    }
  }
  return all;
}

ObservedPrograms replays_of(std::span<const Simulated> programs, std::string_view runtime) {
  ObservedPrograms all;
  for (const Simulated& it : programs) {
    if (it.runtime != runtime || it.replays.empty()) continue;
    all.emplace_back();
    for (std::size_t i = 0; i < it.replays.size(); ++i)
      all.back().push_back({it.estimates[i], it.replays[i]});
  }
  return all;
}

Tuned by_choice(const Simulated& program, const Priors& priors, Simulator simulator,
                const Goal& goal, StoredRuns runs) {
  Forecast forecast(program.expected(0, simulator), [&](std::span<const Observation> it) {
    return Correction(it, priors, {1.6, 1.3});
  });
  forecast.observe({}, as_seen(runs.run(0), simulator));
  for (std::size_t i = 1; i < program.truth.size(); ++i)
    forecast.add(program.proposals[i], program.expected(i, simulator));
  SeenRuns seen(runs, simulator);
  spend_runs(forecast, goal, seen);
  const Proposal best = advised(forecast, goal.around(forecast.current())).value_or(Proposal{});
  const Gain gain = gain_of(forecast, best);
  const double now = forecast.current().command_seconds();
  return {program.setting_of(best), runs.made(), gain.seconds / now, gain.error / now};
}

// It is kept if a run of it fits.
Tuned by_rule_of_thumb(const Simulated& program, const Goal& goal, StoredRuns runs) {
  return {goal.allows(runs.run(program.rule_of_thumb)) ? program.rule_of_thumb : 0, 1};
}

// Goes round the settings, less those that broke the limit, and takes the fastest on average.
Tuned by_grid(const Simulated& program, const Goal& goal, StoredRuns runs, std::size_t seed) {
  std::deque<std::size_t> queue(program.truth.size());
  std::iota(queue.begin(), queue.end(), 0);
  std::shuffle(queue.begin() + 1, queue.end(), std::mt19937_64(seed));
  std::map<std::size_t, std::vector<double>> seconds;
  for (; runs.left() > 0; queue.pop_front()) {
    const std::size_t setting = queue.front();
    if (const Result run = runs.run(setting); setting == 0 || goal.allows(run)) {
      seconds[setting].push_back(run.command_seconds());
      queue.push_back(setting);
    } else {
      seconds.erase(setting);
    }
  }
  const auto mean = [](const auto& it) {
    return std::reduce(it.second.begin(), it.second.end()) / static_cast<double>(it.second.size());
  };
  return {std::ranges::min_element(seconds, {}, mean)->first, runs.made()};
}

Json scores_of(const Simulated& program, const Priors& priors, const Priors& blind,
               std::size_t draws) {
  Json scores;
  for (std::size_t seed = 0; seed < draws; ++seed) {
    const double limit =
        memory_rooms.at(seed % memory_rooms.size()) * program.truth[0].command_bytes();
    const Goal goal{.memory_bytes = limit, .same_input = true};
    const auto add = [&](const std::string& method, const Tuned& it) {
      scores[method].push_back(score_of(program, limit, it, seed));
    };
    add("tune", by_choice(program, priors, Simulator::fast, goal, {program, most_runs, seed}));
    add("A rule of thumb", by_rule_of_thumb(program, goal, {program, 1, seed}));
    for (const std::size_t runs : rivals_runs)
      add(fmt::format("A grid, {} runs", runs),
          by_grid(program, goal, {program, runs, seed}, seed));
    add("No simulator",
        by_choice(program, blind, Simulator::none, goal, {program, most_runs, seed}));
  }
  return scores;
}

void score_tunings(std::span<const std::string, 3> words) {
  const Json listed = parse_json_file(words[0]).at("programs");
  std::vector<std::optional<Simulated>> loaded(listed.size());
  for_each_index(listed.size(), [&](std::size_t i) { loaded[i].emplace(listed[i]); });
  std::vector<Simulated> programs;
  AllPriors priors;
  for (std::optional<Simulated>& it : loaded) priors[programs.emplace_back(*it).runtime];
  std::vector<std::pair<Priors*, ObservedPrograms>> fits;
  for (auto& [runtime, own] : priors) {
    fits.emplace_back(&own.fast, runs_of(programs, runtime, Simulator::fast));
    fits.emplace_back(&own.exact, runs_of(programs, runtime, Simulator::exact));
    fits.emplace_back(&own.engines, replays_of(programs, runtime));
    fits.emplace_back(&own.guessed, runs_of(programs, runtime, Simulator::none));
  }
  for_each_index(fits.size(), [&](std::size_t i) { *fits[i].first = fit_priors(fits[i].second); });
  write_file(words[2], to_json_text(priors));
  std::vector<Json> scores(programs.size());
  for_each_index(programs.size(), [&](std::size_t i) {
    const Simulated& it = programs[i];
    // A program that is both fitted and scored is left out of the priors that score it.
    const auto held_out = [&](const Priors& all, Simulator simulator) {
      if (!it.is_fitted || !it.is_scored) return all;
      return fit_priors(runs_of(programs, it.runtime, simulator, it.name), all);
    };
    scores[i] =
        scores_of(it, held_out(priors.at(it.runtime).fast, Simulator::fast),
                  held_out(priors.at(it.runtime).guessed, Simulator::none), std::stoul(words[1]));
  });
  fmt::print("{}", Json(scores).dump());
}

}  // namespace
}  // namespace gcsim

int main(int count, char** words) try {
  if (count != 4) return EXIT_FAILURE;
  gcsim::score_tunings(std::array<std::string, 3>{words[1], words[2], words[3]});
} catch (const std::exception& error) {
  std::fprintf(stderr, "score_tunings: %s\n", error.what());
  return EXIT_FAILURE;
}
