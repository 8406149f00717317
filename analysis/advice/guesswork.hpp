// Estimates for a program whose runs tell only their CPU time and their memory.
#pragma once

#include "analysis/advice/estimator.hpp"

namespace gcsim {

// Such runs cannot correct the parts of a time apart, so all of it counts as the mutator's.
Result as_one_total(const Result& estimate);

class Guesswork final : public Estimator {
 public:
  using Guess = std::function<Result(const Scenario&)>;

  Guesswork(const Model& model, Usage usage, Guess guess)
      : model_(model), usage_(std::move(usage)), guess_(std::move(guess)) {}

  [[nodiscard]] std::vector<const Model*> models() const override { return {&model_}; }
  [[nodiscard]] Usages usages() const override { return {{&model_, usage_}}; }
  [[nodiscard]] bool has_model_of(const Result& /*run*/) const override { return true; }
  [[nodiscard]] Result estimate(const Scenario& scenario) const override {
    return as_one_total(guess_(scenario));
  }
  [[nodiscard]] Correction correction_by(std::span<const Observation> runs) const override;
  [[nodiscard]] std::optional<Result> replay(const Scenario& /*scenario*/) const override {
    return {};
  }

 private:
  const Model& model_;
  Usage usage_;
  Guess guess_;
};

}  // namespace gcsim
