// How Parallel sizes its spaces by the share of the time that collections take
// (PSAdaptiveSizePolicy). Times are by the wall clock, and `now` counts from the JVM's start.
#pragma once

#include "runtimes/hotspot/common/averages.hpp"
#include "runtimes/hotspot/parallel/young_layout.hpp"

namespace gcsim::hotspot {

class AdaptivePolicy {
 public:
  AdaptivePolicy(const Settings& settings, const YoungLayout& young, Bytes old);

  [[nodiscard]] unsigned tenuring_threshold() const { return threshold_; }
  [[nodiscard]] Bytes eden() const { return eden_; }
  [[nodiscard]] Bytes survivor() const { return survivor_; }
  [[nodiscard]] Bytes expected_promotion() const;
  // To leave free in the old generation.
  [[nodiscard]] Bytes headroom() const { return headroom_ + expected_promotion(); }

  void young_collection_ended(double now, double pause);
  void note_survivors(Bytes survived, Bytes promoted, bool overflowed);
  void full_collection_ended(double now, double pause);

  void size_survivors(bool overflowed, Bytes limit);
  void size_eden(Bytes current, Bytes limit, bool after_full);
  void size_headroom(Bytes limit);

 private:
  struct Costs {
    PaddedAverage share{25}, pause{25}, interval{25};
    double last_end = 0;
    void add(double now, double length);
  };

  [[nodiscard]] bool is_ready() const { return minor_.pause.count() >= 5; }
  [[nodiscard]] bool pauses_are_too_long() const;
  [[nodiscard]] bool costs_too_much() const;
  [[nodiscard]] Bytes grown(Bytes size, std::uint64_t supplement, const Costs& own) const;
  [[nodiscard]] Bytes shrunk(Bytes size) const;

  double goal_, pause_goal_;
  unsigned max_threshold_, threshold_;
  Bytes eden_, survivor_, headroom_;
  std::uint64_t eden_supplement_ = 80, headroom_supplement_ = 80;  // percent
  Costs minor_, major_;
  PaddedAverage survived_{10}, promoted_{10};
  double now_ = 0;
};

}  // namespace gcsim::hotspot
