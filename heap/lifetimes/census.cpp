#include "heap/lifetimes/census.hpp"

#include <bit>
#include <numeric>

#include "heap/lifetimes/live_curve.hpp"
#include "traces/text/names.hpp"

namespace gcsim {
namespace {

// Below a recording's epoch, ages cannot be told apart.
constexpr int youngest_age_bits = 15;

class CensusTaker final : public LifeObserver {
 public:
  explicit CensusTaker(Census& census) : census_(census) {}

  void epoch(const Epoch& epoch) override {
    clock_.push_back(clock_.back() + epoch.totals.young_bytes);
    live_.add_boundary();
    census_.young_objects += epoch.totals.young_objects;
    census_.barriers += epoch.totals.barriers;
    census_.writes += epoch.writes.size();
    census_.root_changes += epoch.root_changes.size();
    census_.deepest_stack = std::max(census_.deepest_stack, epoch.totals.stack_depth);
    for (const Object& object : epoch.objects) {
      Census::SizeClass& size = sizes_[std::bit_width(object.size.count - 1)];
      ++size.objects;
      size.bytes += object.size;
      census_.direct_objects += !object.born_young();
    }
  }

  void event(const Event& event, Lifetimes& /*lifetimes*/) override {
    if (event.kind == EventKind::fork || (event.kind == EventKind::window && first_birth_ == 0))
      end_prelude();
    ++census_.events[std::string(text::event_names[ordinal(event.kind)])];
    if (event.kind == EventKind::off_heap) census_.off_heap += Bytes{event.amount};
  }

  void lives(std::span<const Life> lives) override {
    for (const Life& life : lives) add(life);
  }

  void finish(const Lifetimes& /*lifetimes*/) override {
    for (std::size_t bits = 0; bits < sizes_.size(); ++bits) {
      if (sizes_[bits].objects > 0) census_.sizes[std::uint64_t{1} << bits] = sizes_[bits];
    }
    const std::vector<Bytes> live = live_.sizes();
    census_.peak_live = std::ranges::max(live);
    census_.live_at_end = live.back();
    for (int bits = youngest_age_bits; Bytes{std::uint64_t{1} << bits} < clock_.back(); bits += 2) {
      const Bytes older = std::reduce(by_age_.begin() + bits + 1, by_age_.end());
      census_.survival.push_back(
          {Bytes{std::uint64_t{1} << bits}, older.real() / clock_.back().real()});
    }
  }

 private:
  // What built the heap counts only as live data.
  void end_prelude() {
    census_ = {};
    sizes_ = {};
    by_age_ = {};
    first_birth_ = clock_.size();
    std::ranges::fill(clock_, Bytes{});
  }

  void add(const Life& life) {
    live_.add(life);
    if (!life.young || life.birth < first_birth_) return;
    const std::size_t bits = life.death == Life::forever
                                 ? by_age_.size() - 1
                                 : std::bit_width((clock_[life.death] - clock_[life.birth]).count);
    by_age_[bits] += to_bytes(Words{life.words});
  }

  Census& census_;
  std::vector<Bytes> clock_{Bytes{}};  // at each boundary
  LiveCurve live_;
  std::array<Census::SizeClass, 64> sizes_{};
  std::array<Bytes, 65> by_age_{};
  std::size_t first_birth_ = 0;
};

}  // namespace

std::unique_ptr<LifeObserver> census_taker(Census& census) {
  return std::make_unique<CensusTaker>(census);
}

}  // namespace gcsim
