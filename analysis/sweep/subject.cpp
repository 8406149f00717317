#include "analysis/sweep/subject.hpp"

#include <fmt/core.h>

#include "analysis/compare/measured_scenario.hpp"
#include "runtimes/list.hpp"
#include "sim/engines/saved_work.hpp"
#include "sim/minimum_heap.hpp"

namespace gcsim {

Subject::Subject(const std::filesystem::path& path, const PredictionOptions& options,
                 const std::vector<Result>& baseline, const Model* reference, bool fresh)
    : trace_(open_trace(path)),
      exact_(trace_, options, as_baseline(baseline, trace_.header()),
             {reference != nullptr ? reference : &trace_.model()}, fresh) {}

const std::string& Subject::digest() const { return exact_.saved().digest(); }
std::string Subject::warning() const { return exact_.saved().warning(); }

Bytes Subject::minimum_heap(const Scenario& scenario) {
  const std::string key = fmt::format("minimum {} {}", scenario.model->name,
                                      format_settings(scenario.model->settings, scenario.pinned));
  return exact_.saved().shared<Bytes>(key, [&] { return gcsim::minimum_heap(trace_, scenario); });
}

Engine& Subject::fast(const Model& model) {
  std::unique_ptr<Engine>& engine = fast_[&model];
  if (!engine) engine = model.make_fast_engine(model, exact_);
  return *engine;
}

}  // namespace gcsim
