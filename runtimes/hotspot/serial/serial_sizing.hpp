// The arithmetic of Serial: the sizes of its spaces, the tenuring threshold and the promotion
// guarantee.
#pragma once

#include "runtimes/hotspot/common/averages.hpp"
#include "runtimes/hotspot/common/settings.hpp"

namespace gcsim::hotspot {

class SerialSizing {
 public:
  explicit SerialSizing(const Settings& settings);

  [[nodiscard]] Bytes young() const { return young_; }
  [[nodiscard]] Bytes survivor() const { return survivor_; }
  [[nodiscard]] Bytes eden() const { return young_ - survivor_ * 2; }
  [[nodiscard]] Bytes old() const { return old_; }
  [[nodiscard]] Bytes max_young() const { return max_young_; }
  [[nodiscard]] Bytes max_old() const { return max_old_; }
  [[nodiscard]] unsigned tenuring_threshold() const { return threshold_; }

  void adapt_threshold(const AgeTable& ages);

  // Whether a young collection may go ahead (promotion_attempt_is_safe).
  [[nodiscard]] bool promotion_is_safe(Bytes young_used, Bytes old_used) const;
  // An attempt that did not go ahead counts too, as zero.
  void note_promotion(Bytes promoted);

  // Returns whether the old generation could be made to hold so much.
  bool expand_old(Bytes used);
  // After a full collection. `before` is its size when the pause began.
  void resize_old(Bytes used, Bytes before);
  // Only while both survivor spaces are empty.
  void resize_young(bool eden_is_empty);

 private:
  void set_young(Bytes size);

  std::uint64_t new_ratio_, survivor_ratio_, target_survivor_ratio_;
  double min_free_, max_free_;
  unsigned max_threshold_, threshold_;
  Bytes initial_young_, max_young_, young_, survivor_;
  Bytes initial_old_, max_old_, old_;
  std::uint64_t shrink_percent_ = 0;
  PaddedAverage promotion_{10};
};

}  // namespace gcsim::hotspot
