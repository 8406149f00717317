// Finds when each object of a trace dies, in one pass and whatever the collector, by the Merlin
// algorithm (Hertz and others, 2002). An object is stamped whenever it loses a reference. Now and
// then the graph is traced, and each dead object takes the latest stamp of those that reach it.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "heap/generations.hpp"
#include "heap/roots.hpp"
#include "traces/event.hpp"

namespace gcsim {

// Times are boundaries: boundary n follows the nth epoch, counting from one.
struct Life {
  static constexpr std::uint32_t forever = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t birth;  // the first boundary at which it exists
  std::uint32_t death;  // the first at which it is unreachable
  // The earliest birth among itself and the dead objects that reach it, or zero if one of them
  // was never young. If that one was promoted, it drags this one along however dead they are.
  std::uint32_t anchor;
  std::uint32_t words;
  std::uint32_t slots;     // strong ones
  std::uint32_t pointers;  // among those, at its death
  bool young;
  bool ephemeron;
};

class Lifetimes final : public TraceSink {
 public:
  using Report = std::function<void(std::span<const Life>)>;

  // Each object is reported once, some time after it dies. Tests make the batches small.
  explicit Lifetimes(Report report, std::size_t least_batch = 1 << 20)
      : report_(std::move(report)), least_batch_(least_batch) {}

  void set_weakness(YoungWeakness weakness) { weakness_ = weakness; }

  // Takes sizes and placements from the trace, and not as OCaml would have them.
  void take_objects_as_recorded() { as_recorded_ = true; }

  void epoch(const Epoch& epoch) override;
  void event(const Event& event) override;
  // Reports the rest. Objects that are still reachable live forever.
  void finish();

  // Returns where in watched() the object's life will be. One that is gone has no words.
  std::size_t watch(ObjectId id);
  [[nodiscard]] const std::vector<Life>& watched() const { return watched_; }

 private:
  // A node is these cells, then its slots. Nodes lie in order of birth.
  enum Field : Ref { shape, size, birth, stamp, anchor, place, fields };

  [[nodiscard]] std::span<Ref> slots(Ref node) {
    return {&cells_[node] + fields, cells_[node + shape] >> 2};
  }
  [[nodiscard]] bool is_ephemeron(Ref node) const { return (cells_[node + shape] & 1) != 0; }
  [[nodiscard]] std::span<Ref> strong_slots(Ref node) {
    return is_ephemeron(node) ? std::span<Ref>() : slots(node);
  }
  [[nodiscard]] Ref after(Ref node) const { return node + fields + (cells_[node + shape] >> 2); }
  [[nodiscard]] bool is_live(Ref node) const { return cells_[node + place] != null_ref; }

  void add_objects(const Epoch& epoch);
  void apply(const Write& write);
  void lose(Ref node) { cells_[node + stamp] = now_; }
  void hold_weakly(Ref node) {
    if (weakness_ == YoungWeakness::promoted && node >= first_node) cells_[node + anchor] = 0;
  }

  void collect();
  void mark();
  void mark_from(Ref root);
  void date_deaths();
  void date_ephemeron_data();
  void spread_stamp(Ref from);
  void spread_anchor(Ref from);
  Life life_of(Ref node);
  void report(std::span<const Ref> nodes);
  void compact();

  Report report_;
  std::size_t least_batch_;
  YoungWeakness weakness_ = YoungWeakness::cleared;
  bool as_recorded_ = false;
  std::uint32_t now_ = 0;
  // Null and foreign are nodes too, overlapping and always live, which saves testing for them.
  static constexpr Ref first_node = fields + 1;
  std::vector<Ref> cells_ = std::vector<Ref>(first_node, 0);
  std::size_t collect_at_ = least_batch_;
  Names names_;
  Roots roots_;
  std::vector<Ref> ephemerons_;
  std::vector<Ref> stack_;
  std::vector<Ref> live_;
  std::vector<Ref> dead_;
  std::vector<std::pair<Ref, std::size_t>> watching_;
  std::vector<Life> watched_;
};

}  // namespace gcsim
