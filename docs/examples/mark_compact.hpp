// A whole-heap sliding collector: the example of docs/adding-a-collector.md.
#pragma once

#include "heap/graph/sliding_compactor.hpp"

namespace gcsim {

template <Meter M>
class MarkCompact {
 public:
  static constexpr bool generational = false;

  MarkCompact(Kit<M>& kit, const Settings& settings) : kit_(kit), heap_(settings.at("heap")) {}

  [[nodiscard]] bool is_large(Bytes /*size*/) const { return false; }
  [[nodiscard]] Bytes room() const { return heap_ - std::min(heap_, space_.used()); }
  [[nodiscard]] bool fits(Demand demand) const { return demand.bump <= room(); }
  void consume(Bytes bytes) { space_.consume(bytes); }
  void place(Ref object, Bytes gap) { space_.place(object, gap); }

  void collect(Urgency /*urgency*/, MajorCause cause) {
    kit_.begin_full(cause);
    kit_.tracer.trace_all([](Ref /*survivor*/) {});
    for (const Ref object : prepare_to_slide(kit_, space_)) slide(kit_, object, space_);
    kit_.end(footprint());
  }

  [[nodiscard]] Footprint footprint() const {
    return {heap_, {}, space_.used(), space_.used(), space_.resident()};
  }

 private:
  Kit<M>& kit_;
  Bytes heap_;
  BumpSpace<M> space_{kit_, Space::mature, Address{}};
};

}  // namespace gcsim
