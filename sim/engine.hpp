// A way to predict many settings for one trace. A sweep has the exact engine, and each model's
// fast one.
#pragma once

#include <span>

#include "sim/model.hpp"
#include "sim/result.hpp"

namespace gcsim {

class Engine {
 public:
  virtual ~Engine() = default;

  // Does the work that the scenarios share. They are its whole grid, whatever the shard, so that
  // every shard estimates alike. A trace's engines may prepare side by side.
  virtual void prepare(std::span<const Scenario> grid) = 0;
  // Calls may run at the same time.
  [[nodiscard]] virtual Result estimate(const Scenario& scenario) = 0;
  // Whether its times are at the prices for no cache model, and not on the exact engine's scale.
  [[nodiscard]] virtual bool has_rough_prices() const { return false; }
  // Whether its times are matched to an exact replay, which then tells what they rest on.
  [[nodiscard]] virtual bool follows_a_replay() const { return false; }
};

}  // namespace gcsim
