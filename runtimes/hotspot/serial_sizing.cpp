#include "runtimes/hotspot/serial_sizing.hpp"

#include <algorithm>
#include <cmath>

namespace gcsim {
namespace {

constexpr Bytes generation_grain{64 << 10};
constexpr Bytes heap_grain{2 << 20};
constexpr Bytes least_young = generation_grain * 3;
constexpr Bytes least_change{192 << 10};  // MinHeapDeltaBytes
constexpr Bytes young_per_thread{5320};   // NewSizeThreadIncrease

Bytes round_down(Bytes size, Bytes grain) { return size / grain.count * grain.count; }
Bytes round_up(Bytes size, Bytes grain) { return round_down(size + grain - Bytes{1}, grain); }

}  // namespace

SettingSpecs serial_setting_specs() {
  constexpr std::uint64_t largest = std::uint64_t{31} << 30;  // with compressed references
  static constexpr std::array<std::string_view, 2> booleans{"false", "true"};
  static const std::vector<SettingSpec> specs{
      {"Xmn", "NewSize", "minor-heap", Unit::bytes, 0, 0, largest,
       "size of the young generation; with 0 it follows NewRatio"},
      {"Xmx", "MaxHeapSize", "heap", Unit::bytes, 1 << 30, 2 << 20, largest,
       "greatest size of the whole heap"},
      {"Xms", "InitialHeapSize", "", Unit::bytes, 64 << 20, 2 << 20, largest,
       "its initial size, which is at most Xmx"},
      {"NewRatio", "", "", Unit::number, 2, 1, 1000, "old generation over young generation"},
      {"SurvivorRatio", "", "", Unit::number, 8, 1, 100'000, "eden over one survivor space"},
      {"MaxTenuringThreshold", "", "", Unit::number, 15, 0, 15,
       "most young collections that an object stays young through"},
      {"TargetSurvivorRatio", "", "", Unit::percent, 50, 0, 100,
       "use of a survivor space past which the threshold falls"},
      {"MinHeapFreeRatio", "", "", Unit::percent, 40, 0, 99,
       "free share of the old generation below which it grows"},
      {"MaxHeapFreeRatio", "", "", Unit::percent, 70, 0, 100, "and above which it shrinks"},
      {"AlwaysPreTouch", "", "", Unit::choice, 0, 0, 1,
       "whether the heap is resident as soon as it is committed", booleans},
  };
  return specs;
}

SerialSizing::SerialSizing(const Settings& settings)
    : new_ratio_(settings.at("NewRatio")),
      survivor_ratio_(settings.at("SurvivorRatio")),
      target_survivor_ratio_(settings.at("TargetSurvivorRatio")),
      min_free_(static_cast<double>(settings.at("MinHeapFreeRatio")) / 100),
      max_free_(std::max(static_cast<double>(settings.at("MaxHeapFreeRatio")) / 100, min_free_)),
      max_threshold_(static_cast<unsigned>(settings.at("MaxTenuringThreshold"))),
      threshold_(max_threshold_) {
  const Bytes max = round_up(Bytes{settings.at("Xmx")}, heap_grain);
  const Bytes initial = std::min(round_up(Bytes{settings.at("Xms")}, heap_grain), max);
  const auto young_of = [&](Bytes heap) {
    const Bytes wanted =
        settings.at("Xmn") > 0 ? Bytes{settings.at("Xmn")} : heap / (new_ratio_ + 1);
    return std::clamp(round_down(wanted, generation_grain), least_young, heap - generation_grain);
  };
  max_young_ = young_of(max);
  max_old_ = max - max_young_;
  set_young(initial_young_ = young_of(initial));
  old_ = initial_old_ = std::min(initial - young_, max_old_);
}

void SerialSizing::set_young(Bytes size) {
  young_ = size;
  survivor_ =
      std::max(round_down(size / (survivor_ratio_ + 2), generation_grain), generation_grain);
}

void SerialSizing::adapt_threshold(const AgeTable& ages) {
  const Bytes wanted = survivor_ * target_survivor_ratio_ / 100;
  unsigned age = 1;
  for (Bytes total; age < max_threshold_ && (total += ages[age]) <= wanted;) ++age;
  threshold_ = std::min(age, max_threshold_);
}

bool SerialSizing::promotion_is_safe(Bytes young_used, Bytes old_used) const {
  const Bytes available = max_old_ - old_used;
  return available >= young_used || available.real() >= mean_promotion_ + 3 * promotion_deviation_;
}

// The first samples weigh more, so that the averages do not start from zero.
void SerialSizing::note_promotion(Bytes promoted) {
  const double weight = static_cast<double>(std::max<std::uint64_t>(10, 100 / ++promotions_)) / 100;
  mean_promotion_ = std::lerp(mean_promotion_, promoted.real(), weight);
  if (promoted == Bytes{}) return;
  promotion_deviation_ =
      std::lerp(promotion_deviation_, std::abs(promoted.real() - mean_promotion_), weight);
}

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

}  // namespace gcsim
