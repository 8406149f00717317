// How full the minor heaps of several domains are. A model has one nursery, which stands for them
// all and is full when the first of them is.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>

#include "traces/epoch.hpp"

namespace gcsim {

// As things stand since the last minor collection.
struct Sharing {
  std::uint64_t domains = 1;
  double breadth = 1;        // the allocation that fills a minor heap, over the start-up size
  double overlap = 1;        // all the allocation, over that of the busiest domain
  double running = 1;        // busy domains that have a CPU at any one time
  double crowding = 1;       // more collections, for the domains that had no CPU
  double lost_ticks = 0;     // of the scheduler, spent spinning for those in each collection
  double table_breadth = 1;  // all remembered sets, over the fullest
  double touched = 1;        // of all the minor heaps, over the start-up size
};

class DomainFills {
 public:
  void resize(std::uint64_t domain, double times_start_up_size) {
    domains_[domain].size = times_start_up_size;
  }

  void empty() {
    for (auto& [id, it] : domains_) it.young = it.stores = 0;
  }

  void add(const Domains& epoch) {
    ++epochs_;
    cpus_ = epoch.cpus;
    for (const DomainPart& part : epoch.parts) {
      Domain& it = domains_[part.id];
      it.young += to_words(part.young_bytes).real();
      it.stores += part.young_stores;
      it.seen = epochs_;
    }
    std::erase_if(domains_, [&](const auto& it) { return it.second.seen != epochs_; });
  }

  Sharing sharing(Words start_up_size) {
    double young = 0, most_young = 0, fullest = 0, stores = 0, most_stores = 0;
    for (const auto& [id, it] : domains_) {
      young += it.young;
      stores += it.stores;
      most_young = std::max(most_young, it.young);
      most_stores = std::max(most_stores, it.stores);
      fullest = std::max(fullest, it.young / it.size);
    }
    if (young == 0) return {domains_.size()};
    double touched = 0;
    for (auto& [id, it] : domains_) {
      it.touched = std::max(it.touched, std::min(it.young / start_up_size.real(), it.size));
      touched += it.touched;
    }
    Sharing it{.domains = domains_.size(),
               .breadth = young / fullest,
               .overlap = young / most_young,
               .table_breadth = most_stores == 0 ? 1 : stores / most_stores,
               .touched = touched};
    share_cpus(it);
    return it;
  }

 private:
  // No collection can start until every domain has left the last, and those that ask for one spin.
  // So each domain without a CPU gets one only at a tick, and the last to get one is stopped at
  // once.
  void share_cpus(Sharing& it) const {
    it.running = cpus_ == 0 ? it.overlap : std::min(it.overlap, cpus_);
    const double excess = it.overlap - it.running;
    if (excess == 0) return;
    const double crowded = std::min(2 * excess, 1.0);
    it.crowding = std::lerp(1.0, it.overlap / std::max(it.overlap - 1, 1.0), crowded);
    it.lost_ticks = crowded * std::max(it.running, excess);
  }

  struct Domain {
    double size = 1;
    double touched = 0;
    double young = 0;
    double stores = 0;
    std::uint64_t seen = 0;
  };

  std::map<std::uint64_t, Domain> domains_;
  std::uint64_t epochs_ = 0;
  double cpus_ = 0;
};

}  // namespace gcsim
