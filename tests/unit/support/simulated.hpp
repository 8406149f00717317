// A model's collector, with what tests ask of it.
#pragma once

#include "runtimes/list.hpp"

namespace gcsim {

// One more object, held by one more root.
inline Epoch rooted(std::uint32_t number, Object object) {
  Epoch epoch;
  epoch.objects = {object};
  epoch.slots.resize(object.slots);
  epoch.totals.young_bytes = object.size;
  epoch.totals.root_counts = {number + 1, 0, 0, 0};
  epoch.root_changes = {{RootArea::globals, number, ObjectId::first + number}};
  return epoch;
}

class Simulated final : public TraceSink {
 public:
  // `pinned` is written as for --set.
  explicit Simulated(const std::string& pinned, std::string_view name = "ocaml-4.13")
      : model_(find_model(name)),
        live_(model_.settings, {}, parse_settings(model_.settings, {&pinned, 1})),
        collector_(model_.make_collector(&meter_, live_, Mapping::downwards)) {}

  // Of a plan that is not in the list.
  Simulated(const std::string& pinned, const decltype(Model::make_collector)& make)
      : Simulated(pinned, "semispace") {
    collector_ = make(&meter_, live_, Mapping::downwards);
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
