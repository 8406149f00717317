#include "tests/unit/ocaml4_model.hpp"

#include "heap/ocaml4.hpp"

namespace gcsim {

struct CountingMeter : NullMeter {
  std::array<std::uint64_t, work_units.size()> counts{};

  void count(Work work, std::uint64_t n) { counts[ordinal(work)] += n; }
};

struct Ocaml4Model::Parts {
  Parts(const std::string& pinned, MarkLoop loop)
      : live(ocaml4_setting_specs(), {}, parse_settings(ocaml4_setting_specs(), {&pinned, 1})),
        collector(meter, live, loop) {}

  CountingMeter meter;
  LiveSettings live;
  Ocaml4<CountingMeter> collector;
};

Ocaml4Model::Ocaml4Model(const std::string& pinned, MarkLoop loop)
    : parts_(std::make_unique<Parts>(pinned, loop)) {}
Ocaml4Model::~Ocaml4Model() = default;

void Ocaml4Model::epoch(const Epoch& epoch) { parts_->collector.epoch(epoch); }
void Ocaml4Model::event(const Event& event) { parts_->collector.event(event); }

bool Ocaml4Model::holds(ObjectId id) { return parts_->collector.heap().holds(id); }
bool Ocaml4Model::is_young(ObjectId id) { return parts_->collector.heap().is_young(id); }
Words Ocaml4Model::size() { return parts_->collector.heap().size(); }
Words Ocaml4Model::used_words() { return size() - parts_->collector.heap().free_words(); }
Statistics Ocaml4Model::statistics() { return parts_->collector.finish(); }
std::uint64_t Ocaml4Model::count(Work work) const { return parts_->meter.counts[ordinal(work)]; }

}  // namespace gcsim
