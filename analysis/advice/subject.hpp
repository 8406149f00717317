// One recording of a sweep, and the engines for it.
#pragma once

#include <deque>
#include <map>

#include "analysis/inference/predictor.hpp"
#include "analysis/results/workload.hpp"
#include "sim/engines/exact_engine.hpp"

namespace gcsim {

class Subject {
 public:
  // The current settings are the recorded run's own, on `reference` if that is not null.
  Subject(const std::filesystem::path& path, const PredictionOptions& options,
          const std::vector<Result>& baseline, const Model* reference, bool fresh);

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] const Trace& trace() const { return workload_.recording(); }
  [[nodiscard]] std::string digest() const;
  [[nodiscard]] Warnings warnings() const;
  // Of its main process, at most. It takes a pass over the trace.
  [[nodiscard]] Bytes live_data();
  [[nodiscard]] Bytes minimum_heap(const Scenario& scenario);

  // For each process of the workload, and for the main one.
  std::deque<ExactEngine>& processes() { return processes_; }
  ExactEngine& main() { return processes_[workload_.main()]; }
  [[nodiscard]] const Scenario& current() const { return processes_[workload_.main()].current(); }

  Engine& exact() { return workload_.is_tree() ? *exact_tree_ : main(); }
  // Made at the first call, which must not run beside another.
  Engine& fast(const Model& model);
  // Scaled to the baseline, if there is one.
  const Predictor& predictor(bool cache_model = true);

  // Of one of its engines. The first is left for the caller to correct.
  Result scaled(Engine& engine, const Scenario& scenario);
  Result corrected(Engine& engine, const Scenario& scenario);

 private:
  const Pricer& pricer_for(std::size_t process, bool cache_model);

  Workload workload_;
  Baseline baseline_;
  std::deque<ExactEngine> processes_;
  std::deque<Pricer> unscaled_;  // of a tree, two for each process
  std::unique_ptr<Engine> exact_tree_;
  std::array<Lazy<Predictor>, 2> predictors_;  // without the cache model, and with it
  std::map<const Model*, std::unique_ptr<Engine>> fast_;
};

Bytes most_live_data(std::deque<Subject>& subjects);

// Whether the run's collector is the trace's own model.
bool has_model(const Trace& trace, const Result& run);

// For a tuning, whose first run is at the current settings.
std::deque<Subject> subject_to_search(const std::filesystem::path& trace, PredictionOptions options,
                                      const Result& first_run);

// For advice on those models. A trace cannot tell a setting that the program copied from one that
// it set to the same value, so a program that always tunes itself is taken to hold them all.
Usages usages_of(std::deque<Subject>& subjects, std::span<const Model* const> models);

}  // namespace gcsim
