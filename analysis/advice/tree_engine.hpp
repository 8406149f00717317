// An engine for a tree, made of one for each of its processes.
#pragma once

#include "analysis/results/workload.hpp"
#include "sim/engines/exact_engine.hpp"

namespace gcsim {

class TreeEngine final : public Engine {
 public:
  // The fast engine of `model`, or without one, the exact engine.
  TreeEngine(const Workload& tree, std::deque<ExactEngine>& exact, const Model* model);

  void prepare(std::span<const Scenario> grid) override;
  // With its steady memory.
  [[nodiscard]] Result estimate(const Scenario& scenario) override;
  [[nodiscard]] bool has_rough_prices() const override {
    return model_ != nullptr && fast_.front()->has_rough_prices();
  }

 private:
  const Workload& tree_;
  std::deque<ExactEngine>& exact_;
  const Model* model_;
  std::vector<std::unique_ptr<Engine>> fast_;
};

}  // namespace gcsim
