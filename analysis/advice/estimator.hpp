// What a search expects of a setting before any run of it.
#pragma once

#include "analysis/inference/correction.hpp"

namespace gcsim {

class Estimator {
 public:
  virtual ~Estimator() = default;

  // The collectors to search, the program's own first.
  [[nodiscard]] virtual std::vector<const Model*> models() const = 0;
  [[nodiscard]] virtual Usages usages() const = 0;
  // Whether the run's collector is the first of those.
  [[nodiscard]] virtual bool has_model_of(const Result& run) const = 0;

  // Calls may run at the same time.
  [[nodiscard]] virtual Result estimate(const Scenario& scenario) const = 0;
  [[nodiscard]] virtual Correction correction_by(std::span<const Observation> runs) const = 0;
  // For its counts. Absent if there is no trace of this very program.
  [[nodiscard]] virtual std::optional<Result> replay(const Scenario& scenario) const = 0;
};

}  // namespace gcsim
