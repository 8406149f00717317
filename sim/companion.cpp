#include "sim/companion.hpp"

namespace gcsim {
namespace {

class ModelCompanion final : public record::Companion {
 public:
  ModelCompanion(const Model& model, const Settings& settings)
      : settings_(model.settings, settings, {}),
        collector_(model.make_collector(&meter_, settings_, Mapping::downwards)) {}

  void epoch(const Epoch& epoch) override { collector_->epoch(epoch); }
  void event(const Event& event) override { collector_->event(event); }

  record::PlainHeap heap() override {
    const Statistics& it = collector_->statistics();
    return {true,
            it.minor_collections(),
            it.major_collections(),
            it.compactions,
            it.markings_begun,
            it.markings_ended,
            it.promoted.count,
            it.heap.count,
            std::max(it.peak_heap, it.heap).count,
            it.free.count};
  }

 private:
  WorkMeter meter_{{}};
  LiveSettings settings_;
  std::unique_ptr<Collector> collector_;
};

}  // namespace

std::unique_ptr<record::Companion> make_companion(const Model& model, const Settings& settings) {
  return std::make_unique<ModelCompanion>(model, settings);
}

}  // namespace gcsim
