// A model's collector, with what tests ask of it.
#pragma once

#include "heap/plans/list.hpp"
#include "sim/collectors.hpp"

namespace gcsim {

class Simulated final : public TraceSink {
 public:
  // `pinned` is written as for --set.
  explicit Simulated(const std::string& pinned, std::string_view name = "ocaml-4.13")
      : model_(find_model(name)),
        live_(model_.settings, {}, parse_settings(model_.settings, {&pinned, 1})),
        collector_(make_collector(model_, &meter_, live_)) {}

  // Of a plan that is not in the list.
  template <template <class> class P>
  Simulated(const std::string& pinned, Listed<P> /*plan*/) : Simulated(pinned, "semispace") {
    collector_ = instantiate<Listed<P>::template Driven>(&meter_, live_.values());
  }

  void epoch(const Epoch& epoch) override { collector_->epoch(epoch); }
  void event(const Event& event) override { collector_->event(event); }

  void stand_in_for_cleaners() { collector_->stand_in_for_cleaners(); }

  bool holds(ObjectId id) { return collector_->find(id) != Whereabouts::freed; }
  bool is_young(ObjectId id) { return collector_->find(id) == Whereabouts::young; }
  Statistics statistics() {
    collector_->settle();
    return collector_->statistics();
  }
  Words size() { return statistics().heap; }
  Words used_words() { return size() - statistics().free; }
  std::uint64_t count(Work work) {
    const Accounts& accounts = meter_.close();
    return accounts.collector().work[ordinal(work)] + accounts.mutator.work[ordinal(work)];
  }

 private:
  const Model& model_;
  WorkMeter meter_{CollectionObserver()};
  LiveSettings live_;
  std::unique_ptr<Collector> collector_;
};

}  // namespace gcsim
