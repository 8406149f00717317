// Estimates by the fast engines.
#pragma once

#include "analysis/advice/estimator.hpp"
#include "analysis/advice/subject.hpp"

namespace gcsim {

// Several recordings are one workload: their times add up, and their memory is the largest.
class Simulation final : public Estimator {
 public:
  explicit Simulation(std::deque<Subject>& subjects);

  [[nodiscard]] std::vector<const Model*> models() const override { return models_; }
  [[nodiscard]] Usages usages() const override { return usages_of(subjects_, models_); }
  [[nodiscard]] bool has_model_of(const Result& run) const override {
    return has_model(subjects_.front().trace(), run);
  }
  [[nodiscard]] Result estimate(const Scenario& scenario) const override;
  [[nodiscard]] Correction correction_by(std::span<const Observation> runs) const override {
    return subjects_.front().predictor().correction_by(runs, Result::Engine::fast);
  }
  [[nodiscard]] std::optional<Result> replay(const Scenario& scenario) const override;

 private:
  std::deque<Subject>& subjects_;
  std::vector<const Model*> models_;
};

}  // namespace gcsim
