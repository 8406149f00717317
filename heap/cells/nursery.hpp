// A bump allocator that runs downwards. Only objects that outlive their epoch take cells, so
// their simulated addresses are kept apart, and only for a meter that wants them.
#pragma once

#include <algorithm>
#include <vector>

#include "heap/store.hpp"
#include "traces/epoch.hpp"
#include "traces/error.hpp"

namespace gcsim {

template <Meter M>
class Nursery {
 public:
  Nursery(Store& store, M& meter) : store_(store), meter_(meter) {}

  // It must be empty. The new one is fresh memory.
  void resize(Words size) {
    size_ = size.count;
    touched_pages_ = 0;
  }
  // It stands for several, of which so much has been used.
  void widen(Words size) {
    size_ = std::max(size_, size.count);
    touch(size.count / Store::page_words);
  }
  [[nodiscard]] Words size() const { return Words{size_}; }
  [[nodiscard]] Bytes resident() const { return page_size * touched_pages_; }

  // Returns the first of `cells` consecutive cells. A few more may be scribbled on.
  Ref take_cells(std::uint64_t cells) {
    if (cells + slack > store_.first_old() - next_) {
      throw Error("the young generation outgrew the simulator's limit of {} words",
                  raw(store_.first_old()));
    }
    const Ref first = next_;
    next_ += static_cast<std::uint32_t>(cells);
    if (M::sees_memory && offsets_.size() < raw(next_))
      offsets_.resize(2 * std::size_t{raw(next_)});
    return first;
  }

  // Gives addresses to the epoch's young objects. Where a trace says only which of them follow
  // dead ones, and not how many, each gap gets an equal share.
  void spread(const Epoch& epoch, const Ref* places, Words allocated) {
    std::uint64_t survivors = 0;
    std::uint64_t gaps = 1;
    for (std::size_t i = 0; i < epoch.objects.size(); ++i) {
      if (!store_.is_young(places[i])) continue;
      survivors += store_.header(places[i]).words();
      gaps += epoch.objects[i].placement == Placement::young_after_gap;
    }
    const std::uint64_t even = (allocated.count - std::min(survivors, allocated.count)) / gaps;
    std::uint64_t used = used_;
    for (std::size_t i = 0; i < epoch.objects.size(); ++i) {
      if (!store_.is_young(places[i])) continue;
      const Object& object = epoch.objects[i];
      const std::uint64_t gap = object.gap == Gap{} ? even : object.gap.length().count;
      used += store_.header(places[i]).words();
      used += object.placement == Placement::young_after_gap ? gap : 0;
      if (used > size_) used = (used - 1) % size_ + 1;
      offsets_[raw(places[i])] = static_cast<std::uint32_t>(size_ - used);
    }
  }

  // A collection waits for an epoch's end, so allocation may overshoot. It wraps around, to touch
  // no more memory than the real nursery does.
  void allocate(Words words) {
    touch(std::min(used_ + words.count, size_) / Store::page_words);
    for (std::uint64_t left = words.count; left > 0;) {
      if (used_ == size_) used_ = 0;
      const std::uint64_t part = std::min(left, size_ - used_);
      meter_.allocate_below(layout::nursery + to_bytes(Words{size_ - used_}),
                            to_bytes(Words{part}));
      used_ += part;
      left -= part;
    }
  }

  [[nodiscard]] Address address(Ref object) const {
    return M::sees_memory ? layout::nursery + to_bytes(Words{offsets_[raw(object)]}) : Address{};
  }

  void clear() {
    next_ = Store::first_young;
    used_ = 0;
  }

  static constexpr std::uint32_t slack = 16;

 private:
  void touch(std::uint64_t pages) {
    if (pages > touched_pages_) meter_.count(Work::first_touch, pages - touched_pages_);
    touched_pages_ = std::max(touched_pages_, pages);
  }

  Store& store_;
  M& meter_;
  std::uint64_t size_ = 0;
  std::uint64_t used_ = 0;
  std::uint64_t touched_pages_ = 0;
  Ref next_ = Store::first_young;
  std::vector<std::uint32_t> offsets_;
};

}  // namespace gcsim
