// The young generation of a collector that runs over a Summary: how much each minor collection
// promotes, and what becomes of custom blocks.
#pragma once

#include "heap/cells/custom_blocks.hpp"
#include "heap/lifetimes/summary.hpp"
#include "heap/statistics.hpp"

namespace gcsim {

template <Meter M>
class SummaryNursery {
 public:
  SummaryNursery(const Summary& summary, M& meter) : summary_(summary), meter_(meter) {}

  [[nodiscard]] Words emptied_at() const { return emptied_at_; }
  [[nodiscard]] Bytes resident() const { return page_size * touched_pages_; }
  [[nodiscard]] Bytes off_heap() const { return custom_blocks_.size(); }
  [[nodiscard]] bool holds(const Summary::Lifespan& object) const {
    return object.birth > emptied_at_ && object.anchor > Words{};
  }

  // The program's own page faults, which the caller reports outside any collection.
  std::uint64_t take_faults() { return std::exchange(faults_, 0); }

  void resized() { touched_pages_ = 0; }

  void allocate_until(Words now) { touch(now - std::min(now, emptied_at_)); }
  void touch(Words words) {
    const std::uint64_t pages = words.count / Store::page_words;
    if (pages > touched_pages_) faults_ += pages - std::exchange(touched_pages_, pages);
  }

  // A moment's number stands in for a reference to its object.
  void add_custom_block(const Summary::Moment& moment, Bytes size, Pressure pressure) {
    custom_blocks_.add(static_cast<Ref>(&moment - summary_.moments.data() + 1),
                       summary_.unwritten.off_heap.written_part(size), pressure);
    peak_off_heap_ = std::max(peak_off_heap_, off_heap());
  }

  Promotion collect(Words now) {
    const Words last = std::exchange(emptied_at_, now);
    const Words words = whole_words(summary_.promoted(last, now));
    meter_.count(Work::promoted_word, words.count);
    return {words, custom_blocks_.promote([&](Ref block) {
              return life(block).survives(last, now) ? block : null_ref;
            })};
  }

  void marking_ended(Words snapshot) {
    custom_blocks_.update_old(
        [&](Ref block) { return life(block).death > snapshot ? block : null_ref; });
  }
  [[nodiscard]] Bytes peak_off_heap() const { return peak_off_heap_; }
  void sweep_ended() { custom_blocks_.sweep_ended(); }

 private:
  [[nodiscard]] const Summary::Lifespan& life(Ref block) const {
    return summary_.moments[raw(block) - 1].object;
  }

  const Summary& summary_;
  M& meter_;
  CustomBlocks custom_blocks_;
  Bytes peak_off_heap_;
  Words emptied_at_;
  std::uint64_t touched_pages_ = 0;
  std::uint64_t faults_ = 0;
};

}  // namespace gcsim
