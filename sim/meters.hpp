// The meters of an exact replay: one counts work, and one also runs the cache model.
#pragma once

#include <functional>
#include <utility>

#include "heap/meter.hpp"
#include "sim/machine/ledger.hpp"

namespace gcsim {

struct CollectionRecord {
  Collection kind;
  Words clock;   // the young allocation before it
  HeapUse heap;  // after it
};

using CollectionObserver = std::function<void(const CollectionRecord&, const Ledger&)>;

struct Accounts {
  std::array<Ledger, collection_kinds> collections;
  Ledger mutator;  // the barrier, direct allocation, and the program's stores

  void operator+=(const Accounts& more) {
    for (std::size_t i = 0; i < collection_kinds; ++i) collections[i] += more.collections[i];
    mutator += more.mutator;
  }

  [[nodiscard]] Ledger collector() const {
    Ledger total;
    for (const Ledger& ledger : collections) total += ledger;
    return total;
  }
};

class Bookkeeper {
 public:
  explicit Bookkeeper(CollectionObserver observer) : observer_(std::move(observer)) {}

  void count(Work work, std::uint64_t times) { open_.work[ordinal(work)] += times; }

  void begin(Collection collection, Words now) {
    collection_ = collection;
    now_ = now;
    accounts_.mutator += std::exchange(open_, {});
  }

  void end(HeapUse heap) {
    if (observer_) observer_({collection_, now_, heap}, open_);
    accounts_.collections[ordinal(collection_)] += std::exchange(open_, {});
  }

  const Accounts& close() {
    accounts_.mutator += std::exchange(open_, {});
    return accounts_;
  }

  // Starts afresh.
  Accounts take() {
    close();
    return std::exchange(accounts_, {});
  }

 protected:
  Traffic& traffic(Activity activity) { return open_.traffic[ordinal(activity)]; }

 private:
  Ledger open_;
  Accounts accounts_;
  CollectionObserver observer_;
  Collection collection_{};
  Words now_;
};

struct WorkMeter : Bookkeeper, IgnoresMemory {
  using Bookkeeper::Bookkeeper;
};

class CacheMeter : public Bookkeeper {
 public:
  static constexpr bool sees_memory = true;

  CacheMeter(CollectionObserver observer, const MemoryGeometry& geometry, unsigned sampling)
      : Bookkeeper(std::move(observer)), memory_(geometry, sampling) {}

  void load(Activity by, Address at) { memory_.load(at, traffic(by)); }
  void store(Activity by, Address at) { memory_.store(at, traffic(by)); }
  void load(Activity by, Address at, Bytes size) { memory_.load_range(at, size, traffic(by)); }
  void store(Activity by, Address at, Bytes size) { memory_.store_range(at, size, traffic(by)); }
  void chase(Activity by, Address at) { memory_.chase(at, traffic(by)); }
  void allocate_below(Address top, Bytes size) {
    memory_.store_downwards(top, size, traffic(Activity::mutator));
  }

 private:
  MemoryHierarchy memory_;
};

}  // namespace gcsim
