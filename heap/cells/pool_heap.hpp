// OCaml 5's major heap: pools of equal slots, swept lazily, and large blocks
// (runtime/shared_heap.c).
//
// Note [eager sweep]. The runtime tells garbage from unmarked objects by a third colour, and sweeps
// while it already marks. Nothing is allocated in a pool before it is swept, so here every pool's
// free list is rebuilt as the cycle begins. Sweeping a pool then only pays for that, and makes the
// pool available.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "heap/cells/generations.hpp"
#include "heap/cells/large_space.hpp"
#include "heap/statistics.hpp"

namespace gcsim {

template <Meter M>
class PoolHeap {
 public:
  static constexpr bool unmarshals_in_one_block = false;
  static constexpr std::uint32_t pool_words = 4096;

  PoolHeap(Store& store, M& meter, std::span<const std::uint8_t> slot_sizes,
           bool counts_only_live = false)
      : store_(store),
        meter_(meter),
        counts_only_live_(counts_only_live),
        sizes_(slot_sizes.size()) {
    for (const std::uint32_t slot : slot_sizes) classes_.push_back({slot, (pool_words - 4) / slot});
    for (std::uint32_t words = 0; words <= largest_pooled; ++words)
      class_of_[words] = std::ranges::lower_bound(slot_sizes, words) - slot_sizes.begin();
  }

  // So many domains promote from now on, in turns, each into pools of its own.
  void set_owners(std::size_t count) {
    owned_classes_ = std::clamp<std::size_t>(count, 1, most_owners) * sizes_;
    while (classes_.size() < owned_classes_) {
      const SizeClass& same_size = classes_[classes_.size() % sizes_];
      classes_.push_back({same_size.slot, same_size.slots});
    }
  }
  // As a share of them all.
  [[nodiscard]] double owners_swept() const {
    return static_cast<double>(next_class_ - next_class_ % sizes_) /
           static_cast<double>(classes_.size());
  }

  [[nodiscard]] Words size() const { return pooled_ + large_.size(); }
  [[nodiscard]] Words peak_size() const { return peak_pooled_ + large_.peak_size(); }
  [[nodiscard]] Words free_words() const { return pooled_ - used_; }
  [[nodiscard]] Bytes resident() const { return pages_.resident(); }
  [[nodiscard]] Texture texture() const {
    return {0, peak_pooled_.real() / std::max(used_at_peak_.real(), 1.0),
            released_.real() / std::max(freed_.real(), 1.0)};
  }

  // The caller writes the header.
  Ref allocate(std::uint32_t words) {
    if (words > largest_pooled) [[unlikely]]
      return large_.allocate(words, words, lowest_pool_);
    if (++turn_ == 0) [[unlikely]]
      owner_ = (owner_ + sizes_) % owned_classes_;
    SizeClass& size_class = classes_[owner_ + class_of_[words]];
    if (size_class.available.empty()) [[unlikely]]
      find_pool(size_class);
    Pool& pool = size_class.available.back();
    const Ref block = std::exchange(pool.next_free, store_[pool.next_free + 1]);
    meter_.count(Work::exact_fit, 1);
    used_ += Words{words};
    if (pool.next_free == null_ref) [[unlikely]]
      size_class.full.push_back(pop(size_class.available));
    return block;
  }
  Ref allocate_buffer(std::uint32_t words, std::uint32_t written) {
    return words > largest_pooled ? large_.allocate(words, written, lowest_pool_) : allocate(words);
  }
  [[nodiscard]] Colour colour_at(Ref /*block*/) const { return fresh_colour_; }
  // New blocks are white while marking has yet to begin.
  void set_fresh_colour(Colour colour) { fresh_colour_ = colour; }

  // What allocation has swept since the last call.
  std::int64_t take_lazy_work() { return std::exchange(lazy_work_, 0); }

  // Marking is over, and everything has been swept. See Note [eager sweep].
  void begin_sweep() {
    for (SizeClass& it : classes_) {
      it.unswept_available.swap(it.available);
      it.unswept_full.swap(it.full);
      for (Pool& pool : it.unswept_available) free_garbage(it, pool);
      for (Pool& pool : it.unswept_full) free_garbage(it, pool);
    }
    large_.begin_sweep();
    next_class_ = 0;
  }

  // caml_sweep. Returns what is left of the budget, which is positive only at the end.
  std::int64_t sweep(std::int64_t budget) {
    while (budget > 0 && next_class_ < classes_.size()) {
      SizeClass& it = classes_[next_class_];
      budget -= sweep_pool(it, it.unswept_available, true);
      if (budget > 0) budget -= sweep_pool(it, it.unswept_full, true);
      next_class_ += it.unswept_available.empty() && it.unswept_full.empty();
    }
    for (std::int64_t work = 1; budget > 0 && work > 0; budget -= work) work = large_.sweep_one();
    return budget;
  }

  // Just after begin_sweep. Empties the last partly filled pools of each class into the first, and
  // unmaps what is free (caml_compact_heap). `update_referrers` is given each object's new place.
  template <class Update>
  void compact(Update update_referrers) {
    for (SizeClass& it : classes_) evacuate(it);
    const auto destination = [&](Ref value) {
      return store_.is_old(value) && store_.header(value).colour() == Colour::forwarded
                 ? store_[value + 1]
                 : value;
    };
    update_referrers(destination);
    const auto update = [&](Ref object) { update_slots(object, destination); };
    for (const SizeClass& it : classes_) {
      for (const Pool& pool : it.unswept_available) for_each_object(it, pool, update);
      for (const Pool& pool : it.unswept_full) for_each_object(it, pool, update);
    }
    large_.for_each_object(update);
    for (const Ref start : spare_) pages_.unmap(start, pool_words);
  }

 private:
  static constexpr std::size_t most_owners = 128;

  struct Pool {
    Ref start;
    Ref next_free = null_ref;
    // As found when the cycle began.
    std::uint16_t live = 0;
    std::uint16_t dead = 0;
    std::uint16_t dead_words = 0;
    std::uint16_t dead_runs = 0;
  };

  // Each list is a stack, with the runtime's head at the back.
  struct SizeClass {
    std::uint32_t slot;
    std::uint32_t slots;
    std::vector<Pool> available{}, full{}, unswept_available{}, unswept_full{};

    [[nodiscard]] std::uint32_t words() const { return slot * slots; }
    [[nodiscard]] Ref first_slot(const Pool& pool) const {
      return pool.start + pool_words - words();
    }
  };

  static Pool pop(std::vector<Pool>& list) {
    const Pool pool = list.back();
    list.pop_back();
    return pool;
  }

  void push_free(Pool& pool, Ref slot) {
    store_.set_header(slot, {0, Layout::opaque, Colour::free});
    store_[slot + 1] = std::exchange(pool.next_free, slot);
  }

  // pool_find. Pools that were full are not looked at, however much garbage they hold.
  [[gnu::noinline]] void find_pool(SizeClass& it) {
    while (it.available.empty() && !it.unswept_available.empty())
      lazy_work_ += sweep_pool(it, it.unswept_available, false);
    if (!it.available.empty()) return;

    if (spare_.empty()) {
      if (lowest_pool_ - large_.end() < pool_words) store_.report_full();
      spare_.push_back(lowest_pool_ -= pool_words);
    }
    Pool& pool = it.available.emplace_back(Pool{spare_.back()});
    spare_.pop_back();
    for (Ref slot = it.first_slot(pool); slot < pool.start + pool_words; slot += it.slot)
      push_free(pool, slot);

    const std::uint32_t fresh = pages_.touch(pool.start, pool_words);
    meter_.count(Work::added_page, fresh);
    meter_.count(Work::first_touch, fresh);
    meter_.count(Work::pool_slot, it.slots);
    meter_slots(it, pool, [&](auto... where) { meter_.store(Activity::allocation, where...); });
    if ((pooled_ += Words{pool_words}) > peak_pooled_) {
      peak_pooled_ = pooled_;
      used_at_peak_ = used_;
    }
  }

  void free_garbage(const SizeClass& it, Pool& pool) {
    Pool swept{pool.start, pool.next_free};
    bool after_dead = false;
    for (Ref slot = it.first_slot(pool); slot < pool.start + pool_words; slot += it.slot) {
      const Header header = store_.header(slot);
      const bool dead = header.colour() == Colour::white;
      if (dead) {
        ++swept.dead;
        swept.dead_words += header.words();
        swept.dead_runs += !after_dead;
        push_free(swept, slot);
      } else if (header.colour() == Colour::black) {
        ++swept.live;
        store_.set_header(slot, header.with(Colour::white));
      }
      after_dead = dead;
    }
    pool = swept;
  }

  // Returns the work done.
  std::int64_t sweep_pool(SizeClass& it, std::vector<Pool>& unswept, bool may_release) {
    if (unswept.empty()) return 0;
    const Pool pool = pop(unswept);
    meter_.count(Work::swept_word, it.words());
    meter_.count(Work::swept_live_block, pool.live);
    meter_.count(Work::swept_dead_block, pool.dead);
    meter_.count(Work::swept_free_block, it.slots - pool.live - pool.dead);
    meter_.count(Work::freed_run, pool.dead_runs);
    meter_slots(it, pool, [&](auto... where) { meter_.load(Activity::sweeping, where...); });
    used_ -= Words{pool.dead_words};
    freed_ += Words{pool.dead_words};
    if (may_release && pool.live == 0) {
      release(pool);
      released_ += Words{pool_words};
    } else {
      (pool.next_free == null_ref ? it.full : it.available).push_back(pool);
    }
    return counts_only_live_ ? std::int64_t{pool.live} * it.slot : it.words();
  }

  void release(const Pool& pool) {
    pooled_ -= Words{pool_words};
    spare_.push_back(pool.start);
  }

  // Small slots touch every line of the pool.
  template <class Access>
  void meter_slots(const SizeClass& it, const Pool& pool, Access access) {
    if (!M::sees_memory) return;
    if (it.slot <= 8) return access(store_.address(pool.start), to_bytes(Words{pool_words}));
    for (Ref slot = it.first_slot(pool); slot < pool.start + pool_words; slot += it.slot)
      access(store_.address(slot));
  }

  template <class Visit>
  void for_each_object(const SizeClass& it, const Pool& pool, Visit visit) {
    for (Ref slot = it.first_slot(pool); slot < pool.start + pool_words; slot += it.slot) {
      if (store_.header(slot).colour() == Colour::white) visit(slot);
    }
  }

  void evacuate(SizeClass& it) {
    std::vector<Pool>& pools = it.unswept_available;
    std::uint64_t live = 0;
    for (const Pool& pool : pools) live += pool.live;
    const auto kept = pools.end() - static_cast<std::ptrdiff_t>((live + it.slots - 1) / it.slots);
    auto target = pools.rbegin();
    for (const Pool& pool : std::span(pools.begin(), kept)) {
      for_each_object(it, pool, [&](Ref object) {
        while (target->next_free == null_ref) ++target;
        const Ref copy = std::exchange(target->next_free, store_[target->next_free + 1]);
        const Header header = store_.header(object);
        std::copy_n(&store_[object], header.words(), &store_[copy]);
        store_.set_header(object, header.with(Colour::forwarded));
        store_[object + 1] = copy;
        ++target->live;
        meter_.store(Activity::compaction, store_.address(copy), to_bytes(Words{header.words()}));
      });
      used_ -= Words{pool.dead_words};
      release(pool);
    }
    pools.erase(pools.begin(), kept);
    while (!pools.empty() && pools.back().next_free == null_ref)
      it.unswept_full.push_back(pop(pools));
  }

  template <class Destination>
  void update_slots(Ref object, Destination destination) {
    const Header header = store_.header(object);
    meter_.count(Work::compacted_block, 1);
    meter_.count(Work::compacted_word, header.words());
    if (header.layout() == Layout::opaque) return;
    meter_.count(Work::compacted_field, header.words() - 1);
    meter_.load(Activity::compaction, store_.address(object), to_bytes(Words{header.words()}));
    for (Ref& value : std::span(&store_[object + 1], header.words() - 1)) {
      if (!store_.is_old(value)) continue;
      meter_.count(Work::compacted_pointer, 1);
      meter_.load(Activity::compaction, store_.address(value));
      value = destination(value);
    }
  }

  Store& store_;
  M& meter_;
  bool counts_only_live_;  // as the sweeper's work
  std::size_t sizes_;
  Colour fresh_colour_ = Colour::black;
  TouchedPages pages_{store_};
  LargeSpace<M> large_{store_, meter_, pages_};
  std::vector<SizeClass> classes_;  // for each owner, one of each size
  std::array<std::uint8_t, largest_pooled + 1> class_of_{};
  std::size_t owned_classes_ = sizes_;
  std::size_t owner_ = 0;  // the first class of the one whose turn it is
  std::uint8_t turn_ = 0;
  std::vector<Ref> spare_;                       // released pools, which stay mapped
  Ref lowest_pool_ = store_.end() - pool_words;  // the marker reads a little past an object
  std::size_t next_class_ = 0;
  std::int64_t lazy_work_ = 0;

  Words pooled_;
  Words peak_pooled_;
  Words used_;  // by objects in pools, dead ones included until they are swept
  Words used_at_peak_;
  Words freed_;
  Words released_;
};

}  // namespace gcsim
