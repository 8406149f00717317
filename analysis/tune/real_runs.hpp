// Evaluates each setting by a run of its line, as that would be pasted.
#pragma once

#include "analysis/tune/runner.hpp"

namespace gcsim {

class RealRuns final : public Evaluator {
 public:
  using ContainerFor = std::function<Bytes(const Proposal&)>;

  RealRuns(Runner& runner, const Usages& usages, ContainerFor container_for = {})
      : runner_(runner), usages_(usages), container_for_(std::move(container_for)) {}

  // In turns, each takes a pair.
  [[nodiscard]] std::size_t left() const override {
    return runner_.left() / (runner_.takes_turns() ? 2 : 1);
  }
  Evaluation evaluate(const Proposal& proposal) override;

 private:
  // A plain run does not tell its settings, and is taken to have those that it was given.
  Result at_settings(Result run, const Settings& changes) const;

  Runner& runner_;
  const Usages& usages_;
  ContainerFor container_for_;
};

}  // namespace gcsim
