// Finds when each object of a trace dies, in one pass and whatever the collector, by the Merlin
// algorithm (Hertz and others, 2002). An object is stamped whenever it loses a reference. Now and
// then the graph is traced, and each dead object takes the latest stamp of those that reach it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "heap/lifetimes/life.hpp"
#include "heap/roots.hpp"
#include "traces/event.hpp"

namespace gcsim {

class Lifetimes final : public TraceSink {
 public:
  using Report = std::function<void(std::span<const Life>)>;

  // Each object is reported once, some time after it dies. Tests make the batches small.
  explicit Lifetimes(Report report, LifeRules rules = {}, std::size_t least_batch = 1 << 20)
      : report_(std::move(report)), rules_(rules), least_batch_(least_batch) {}

  void epoch(const Epoch& epoch) override;
  void event(const Event& event) override;
  // Reports the rest. Objects that are still reachable live forever.
  void finish();

  // Returns where in watched() the object's life will be. One that is gone has no words.
  std::size_t watch(ObjectId id);
  [[nodiscard]] const std::vector<Life>& watched() const { return watched_; }

 private:
  // A node is these cells, then its slots. Nodes lie in order of birth.
  enum Field : std::uint32_t { shape, size, birth, stamp, anchor, place, fields };

  [[nodiscard]] std::uint32_t get(Ref node, Field field) const { return raw(cells_[node + field]); }
  void set(Ref node, Field field, std::uint32_t value) { cells_[node + field] = Ref{value}; }
  // Null while the node is not known to be live. During compaction, where it goes.
  Ref& place_of(Ref node) { return cells_[node + place]; }

  [[nodiscard]] std::span<Ref> slots(Ref node) {
    return {&cells_[node] + fields, get(node, shape) >> 2};
  }
  [[nodiscard]] bool is_ephemeron(Ref node) const { return (get(node, shape) & 1) != 0; }
  [[nodiscard]] std::span<Ref> strong_slots(Ref node) {
    return is_ephemeron(node) ? std::span<Ref>() : slots(node);
  }
  [[nodiscard]] Ref after(Ref node) const { return node + fields + (get(node, shape) >> 2); }
  [[nodiscard]] bool is_live(Ref node) const { return get(node, place) != 0; }

  // The visit may move its node down.
  template <class Visit>
  void for_each_node(Visit visit) {
    for (Ref node = first_node; node < end_;) visit(std::exchange(node, after(node)));
  }

  void add_objects(const Epoch& epoch);
  void apply(const Write& write);
  void lose(Ref node) { set(node, stamp, now_); }
  void hold_weakly(Ref ephemeron, std::size_t slot) {
    const Ref node = slots(ephemeron)[slot];
    if (is_promoted(rules_.weakness, slot) && node >= first_node) set(node, anchor, 0);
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
  void compact(Ref new_end);

  Report report_;
  LifeRules rules_;
  std::size_t least_batch_;
  std::uint32_t now_ = 0;
  // Null and foreign are nodes too, overlapping and always live, which saves testing for them.
  static constexpr Ref first_node{fields + 1};
  Store cells_;
  Ref end_ = first_node;
  std::size_t collect_at_ = least_batch_;
  Names names_;
  Roots roots_;
  std::vector<Ref> ephemerons_;
  std::vector<Ref> stack_;
  std::vector<Ref> dead_;
  std::vector<std::pair<Ref, std::size_t>> watching_;
  std::vector<Life> watched_;
};

}  // namespace gcsim
