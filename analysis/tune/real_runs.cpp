#include "analysis/tune/real_runs.hpp"

#include <fmt/core.h>

#include "analysis/advice/verification.hpp"

namespace gcsim {

Evaluation RealRuns::evaluate(const Proposal& proposal) {
  if (proposal.is_current()) return {at_settings(runner_.measure_current(), {})};
  const Model& model = *proposal.model;
  Settings named = proposal.changes;
  std::erase_if(named, [&](const auto& it) {
    return find_setting(model.settings, it.first).is_circumstance;
  });
  std::string label = format_settings(model.settings, named);
  if (!usages_.at(&model).same_model) label = fmt::format("{} {}", model.name, label);
  Usage usage = usages_.at(&model);
  if (container_for_) usage.container = container_for_(proposal);
  Evaluation run =
      runner_.attempt(model.runtime().lines_for({&model, proposal.changes}, usage), label);
  if (run.control) run.control = at_settings(std::move(*run.control), {});
  if (!run.result) return run;
  run.result = at_settings(std::move(*run.result), proposal.changes);
  check_effect({&model, proposal.changes}, *run.result);
  return run;
}

Result RealRuns::at_settings(Result run, const Settings& changes) const {
  if (!run.model.empty()) return run;
  const auto& [model, usage] = *usages_.begin();
  run.model = model->name;
  run.settings = overlaid(usage.current(), changes);
  return run;
}

}  // namespace gcsim
