// One trace of a sweep, and both engines for it.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "analysis/sweep/saved_work.hpp"
#include "sim/estimator.hpp"
#include "sim/thinned_engine.hpp"

namespace gcsim {

using Tasks = std::vector<std::function<void()>>;

// Getting ready takes three steps. The first two only add tasks, so that the caller can run those
// of all its traces side by side.
class Subject {
 public:
  Subject(const std::filesystem::path& path, const PredictionOptions& options,
          std::optional<Result> baseline, const Model* reference, bool fresh);

  [[nodiscard]] const TraceFile& trace() const { return trace_; }
  [[nodiscard]] const std::string& digest() const { return digest_; }
  [[nodiscard]] std::string warning() const { return saved_.warning(); }
  // The recorded run's own settings, on `reference` if one was given.
  [[nodiscard]] Scenario current() const { return {&reference_}; }

  [[nodiscard]] Bytes minimum_heap(const Scenario& scenario);

  // `estimated` is the whole grid, whatever the shard, or is empty.
  void survey(std::span<const Scenario> estimated, Tasks& tasks);
  void sample(std::span<const Scenario> estimated, Tasks& tasks);
  void get_ready();

  // By the fast engine where it applies. Calls of both may run at the same time.
  [[nodiscard]] Result estimate(const Scenario& scenario);
  [[nodiscard]] Result replay(const Scenario& scenario);

 private:
  [[nodiscard]] Settings settings_at(const Scenario& scenario) const;
  [[nodiscard]] Scenario simplest(const Scenario& scenario) const;
  Replayed replayed(const Predictor& predictor, const Scenario& scenario, bool with_pauses);
  Outcome outcome(const Scenario& scenario) {
    return replayed(predictor_, simplest(scenario), false).outcome;
  }
  void note_prices();

  TraceFile trace_;
  const Model& reference_;
  std::string digest_;
  SavedWork saved_;
  Predictor predictor_;
  // A plan has no summary. Its fast engine replays a thinned trace, or the whole one without the
  // cache model.
  const Model* thinned_model_ = nullptr;
  std::optional<std::filesystem::path> thinned_trace_;
  std::optional<ThinnedEngine> thinned_;
  std::optional<Predictor> cacheless_;
  std::optional<Result> baseline_;
  std::string machine_;  // what an outcome depends on, besides its scenario
  std::string prices_;   // and what else pauses do
  Outcome current_;
  std::map<YoungWeakness, Summary> summaries_;
  std::map<const Model*, std::vector<Scenario>> samples_;
  std::map<const Model*, Estimator> estimators_;
  std::mutex mutex_;
  std::map<std::string, SavedWork::Replay> replays_;
};

}  // namespace gcsim
