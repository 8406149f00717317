// How much of a major cycle each slice has to do (caml_major_collection_slice).
//
// With a heap of H words and space overhead o, H·o/(100+o) words are not live, and two thirds of
// those are taken to be garbage. A cycle should end before that much more is allocated, so A new
// words are worth p = 1.5·A·(100+o)/(H·o) of a cycle. Marking, which covers the live words and the
// globals, gets 40% of the cycle. Sweeping, which covers the whole heap, gets 60%.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "runtimes/ocaml/v4/settings.hpp"

namespace gcsim {

class Ocaml4Pacer {
 public:
  explicit Ocaml4Pacer(const Ocaml4Settings& settings) : settings_(settings) {}

  // Both return whether a slice is now due.
  bool add_allocation(Words words) { return (allocated_ += words) > settings_.minor_heap; }
  bool add_pressure(double share) {
    const bool due = pressure_ + share > 1;
    pressure_ = std::min(pressure_ + share, 1.0);
    return due;
  }

  void nursery_emptied(Words used) { clock_ += used.real() / settings_.minor_heap.real(); }

  // The share of a cycle to do now. `ordered` is the argument of Gc.major_slice.
  double begin_slice(Words heap, std::optional<Words> ordered) {
    const double owed = std::max(share_of(allocated_, heap), pressure_) + backlog_;
    backlog_ = std::max(owed - max_share, 0.0);
    spread(std::min(owed, max_share));
    allocated_ = Words{};
    pressure_ = 0;
    if (clock_ >= 1) {
      clock_ -= 1;
      bucket_ = next_bucket();
    }
    if (!ordered) {
      const double due = std::exchange(buckets_[bucket_], 0);
      return due - spend_credit(due);
    }
    const double share = *ordered == Words{} ? buckets_[next_bucket()] : share_of(*ordered, heap);
    credit_ = std::min(credit_ + share, 1.0);
    return share;
  }

  // A slice that only starts a cycle leaves its share to the next ones.
  void put_back(double share) { spread(share - spend_credit(share)); }

  [[nodiscard]] std::int64_t mark_budget(double share, Words heap, std::uint64_t globals) const {
    return budget(share * (heap.real() * 250 / (100 + overhead()) + static_cast<double>(globals)));
  }
  [[nodiscard]] static std::int64_t sweep_budget(double share, Words heap) {
    return budget(share * heap.real() * 5 / 3);
  }

  void finished_at_once(bool whole_cycle) {
    allocated_ = Words{};
    if (whole_cycle) backlog_ = 0;
  }

  // The runtime totals the buckets in an integer, so what they held is lost.
  void window_changed() {
    buckets_.fill(0);
    bucket_ = 0;
  }

 private:
  static constexpr double max_share = 0.3;

  static std::int64_t budget(double words) {
    return static_cast<std::int64_t>(std::min(words, 0x1p62));
  }

  [[nodiscard]] double overhead() const { return static_cast<double>(settings_.space_overhead); }
  [[nodiscard]] double share_of(Words allocated, Words heap) const {
    return allocated.real() * 1.5 * (100 + overhead()) / (heap.real() * overhead());
  }
  [[nodiscard]] std::uint32_t next_bucket() const {
    return bucket_ + 1 == settings_.window ? 0 : bucket_ + 1;
  }

  void spread(double share) {
    for (std::uint32_t i = 0; i < settings_.window; ++i) buckets_[i] += share / settings_.window;
  }

  double spend_credit(double share) {
    const double spent = std::min(credit_, share);
    credit_ -= spent;
    return spent;
  }

  const Ocaml4Settings& settings_;
  Words allocated_;      // in the major heap, since the last slice
  double pressure_ = 0;  // of off-heap resources, likewise
  double backlog_ = 0;
  double credit_ = 0;  // work that Gc.major_slice did ahead of time
  double clock_ = 0;   // in fillings of the minor heap
  std::array<double, 50> buckets_{};
  std::uint32_t bucket_ = 0;
};

}  // namespace gcsim
