#include "runtimes/hotspot/serial/serial_sizing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gcsim::hotspot {
namespace {

constexpr Bytes generation_grain{64 << 10};
constexpr Bytes least_change{192 << 10};  // MinHeapDeltaBytes
constexpr Bytes young_per_thread{5320};   // NewSizeThreadIncrease

}  // namespace

SerialSizing::SerialSizing(const Settings& settings)
    : new_ratio_(std::max<std::uint64_t>(settings.at("NewRatio"), 1)),
      survivor_ratio_(std::max<std::uint64_t>(settings.at("SurvivorRatio"), 1)),
      target_survivor_ratio_(settings.at("TargetSurvivorRatio")),
      min_free_(static_cast<double>(settings.at("MinHeapFreeRatio")) / 100),
      max_free_(std::max(static_cast<double>(settings.at("MaxHeapFreeRatio")) / 100, min_free_)),
      max_threshold_(static_cast<unsigned>(settings.at("MaxTenuringThreshold"))),
      threshold_(max_threshold_) {
  const GenerationSizes sizes(settings, generation_grain);
  max_young_ = sizes.max_young;
  max_old_ = sizes.max_old;
  set_young(initial_young_ = sizes.initial_young);
  old_ = initial_old_ = sizes.initial_old;
}

void SerialSizing::set_young(Bytes size) {
  young_ = size;
  survivor_ =
      std::max(round_down(size / (survivor_ratio_ + 2), generation_grain), generation_grain);
}

void SerialSizing::adapt_threshold(const AgeTable& ages) {
  threshold_ = threshold_for(ages, survivor_ * target_survivor_ratio_ / 100, max_threshold_);
}

bool SerialSizing::promotion_is_safe(Bytes young_used, Bytes old_used) const {
  const Bytes available = max_old_ - old_used;
  return available >= young_used || available.real() >= promotion_.padded();
}

void SerialSizing::note_promotion(Bytes promoted) { promotion_.add(promoted.real()); }

bool SerialSizing::expand_old(Bytes used) {
  if (used > max_old_) return false;
  if (used > old_)
    old_ = std::min(old_ + std::max(round_up(used - old_, page_size), least_change), max_old_);
  return true;
}

// CardGeneration::compute_new_size
void SerialSizing::resize_old(Bytes used, Bytes before) {
  const auto with_free = [&](double share) {
    const double size = std::min(used.real() / std::max(1 - share, 1e-9), max_old_.real());
    return std::max(Bytes{static_cast<std::uint64_t>(size)}, initial_old_);
  };
  const std::uint64_t percent = std::exchange(shrink_percent_, 0);
  const Bytes least = with_free(min_free_);
  if (old_ < least) {
    if (least - old_ >= least_change || least == max_old_) expand_old(least);
    return;
  }
  Bytes shrink;
  if (const Bytes most = with_free(max_free_); old_ > most) {
    shrink = (old_ - most) / 100 * percent;
    shrink_percent_ = std::clamp<std::uint64_t>(percent * 4, 10, 100);
  }
  // What it grew by for the young collection just before is given back at once.
  if (old_ > before) shrink = std::max(shrink, std::min(old_ - before, old_ - least));
  if (shrink >= least_change) old_ -= round_down(shrink, page_size);
}

// DefNewGeneration::compute_new_size
void SerialSizing::resize_young(bool eden_is_empty) {
  const Bytes wanted = std::clamp(round_up(old_ / new_ratio_ + young_per_thread, generation_grain),
                                  initial_young_, max_young_);
  if (wanted > young_ || eden_is_empty) set_young(wanted);
}

}  // namespace gcsim::hotspot
