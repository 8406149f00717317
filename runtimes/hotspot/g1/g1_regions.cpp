#include "runtimes/hotspot/g1/g1_regions.hpp"

#include <algorithm>
#include <utility>

namespace gcsim::hotspot {

G1Regions::G1Regions(const Settings& settings)
    : size_(region_size(settings)),
      min_free_(settings.at("MinHeapFreeRatio")),
      max_free_(std::max(settings.at("MaxHeapFreeRatio"), min_free_)),
      touches_ahead_(settings.at("AlwaysPreTouch") != 0) {
  const auto regions = [&](const char* name) {
    return needed_for(round_up(Bytes{settings.at(name)}, heap_grain));
  };
  touched_.resize(regions("Xmx"));
  for (Index i = 0; i < most(); ++i) uncommitted_.insert(uncommitted_.end(), i);
  expand(regions("Xms"));
  least_ =
      settings.at("MinHeapSize") > 0 ? std::min(regions("MinHeapSize"), committed()) : committed();
}

G1Regions::Index G1Regions::take(End end) {
  if (free_.empty()) expand(1);
  return free_.extract(end == End::bottom ? free_.begin() : std::prev(free_.end())).value();
}

void G1Regions::touch(Index region, Bytes used) {
  if (used <= touched_[region]) return;
  const Bytes more = used - std::exchange(touched_[region], used);
  resident_ += more;
  fresh_ += more;
}

std::uint64_t G1Regions::take_fresh_pages() {
  const std::uint64_t pages = fresh_.count / page_size.count;
  fresh_ -= page_size * pages;
  return pages;
}

void G1Regions::expand(std::size_t regions) {
  for (; regions > 0 && !uncommitted_.empty(); --regions) {
    if (touches_ahead_) touch(*uncommitted_.begin(), size_);
    free_.insert(uncommitted_.extract(uncommitted_.begin()));
  }
}

void G1Regions::resize(std::size_t as_free) {
  const auto with_free = [&](std::uint64_t percent) {
    return percent >= 100
               ? most()
               : ((committed() - free() - as_free) * 100 + 99 - percent) / (100 - percent);
  };
  const std::size_t least = with_free(min_free_);
  const std::size_t greatest = std::max(with_free(max_free_), least_);
  if (committed() < least) expand(least - committed());
  while (committed() > greatest && !free_.empty()) {
    const Index region = take(End::top);
    resident_ -= std::exchange(touched_[region], {});
    uncommitted_.insert(region);
  }
}

}  // namespace gcsim::hotspot
