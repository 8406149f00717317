// OCaml 5.4 and 5.5 drop a domain's allocation from their counters when it ends, and find it again
// if another takes over its state.
#pragma once

#include <map>
#include <mutex>

#include "runtimes/ocaml/guest/v5/state5.hpp"
#include "traces/record/guest/spin_lock.hpp"

namespace gcsim::record::ocaml::v5 {

class EndedDomains {
 public:
  void ended(DomainState& state) {
    const std::scoped_lock lock(lock_);
    read_counters_(&state, &lost_[&state]);
  }

  void reused(DomainState& state) {
    const std::scoped_lock lock(lock_);
    lost_.erase(&state);
  }

  void add_to(Statistics& all) const {
    const std::scoped_lock lock(lock_);
    for (const auto& [state, it] : lost_) {
      all.minor_words += it.minor_words;
      all.promoted_words += it.promoted_words;
      all.major_words += it.major_words;
    }
  }

 private:
  void (*read_counters_)(DomainState*, Statistics*) = Symbol{"caml_collect_alloc_stats_sample"};
  mutable SpinLock lock_;
  std::map<DomainState*, Statistics> lost_;
};

}  // namespace gcsim::record::ocaml::v5
