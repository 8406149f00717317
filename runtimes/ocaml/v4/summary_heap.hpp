// OCaml 4's heap as a few totals, for the fast engine. Marking has to cover what the summary says
// was reachable when the cycle began, and the rest is garbage, spread evenly over the heap.
#pragma once

#include <cmath>

#include "runtimes/ocaml/common/summary_nursery.hpp"
#include "runtimes/ocaml/v4/growth_margin.hpp"
#include "runtimes/ocaml/v4/policy.hpp"

namespace gcsim {

template <Meter M>
class Ocaml4SummaryHeap {
 public:
  Ocaml4SummaryHeap(const Summary& summary, M& meter, const Ocaml4Settings& settings,
                    Texture texture, Ocaml4Rules /*rules*/)
      : summary_(summary), meter_(meter), settings_(settings), texture_(texture) {
    grow(settings.initial_size());
  }

  SummaryNursery<M>& nursery() { return nursery_; }

  // Holes left by small objects are of no use to a large block.
  void allocate_direct(const Summary::Moment& moment) {
    Words words = moment.direct.old;
    const Words largest = moment.largest;
    if (largest >= large_block) {
      if (fresh_ + wide_holes_ < largest.real()) grow(settings_.growth(largest, size()));
      const double reused = std::min(wide_holes_, largest.real());
      wide_holes_ -= reused;
      holes_ -= reused;
      const double unwritten =
          (largest.real() - reused) * std::min(moment.unwritten.real() / largest.real(), 1.0);
      fresh_ -= unwritten;
      unwritten_ += unwritten;
      touch(largest.real() - reused - unwritten);
      large_words_ += largest.real();
      words -= largest;
    }
    allocate(words.real());
    note_footprint();
  }

  void add_garbage(Words words) {
    allocate(words.real());
    note_footprint();
  }

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] Words size() const { return size_; }
  [[nodiscard]] Words free_words() const { return whole_words(holes_ + fresh_); }
  [[nodiscard]] Words marked_words() const { return whole_words(snapshot_.words); }
  [[nodiscard]] std::uint64_t scanned_globals() const {
    return whole_words(snapshot_.globals).count;
  }
  void nursery_resized() { nursery_.resized(); }

  Promotion collect_young(Words now) {
    nursery_.allocate_until(now);
    note_footprint();
    const Promotion promotion = nursery_.collect(now);
    allocate(promotion.words.real());
    margin_.note(size_, free_words());
    return promotion;
  }

  void start_cycle() {
    started_at_ = nursery_.emptied_at();
    snapshot_ = summary_.live_at(started_at_);
    snapshot_.words = std::min(snapshot_.words, used());
    garbage_ = used() - snapshot_.words;
    begin(Phase::mark, snapshot_.words + snapshot_.globals + snapshot_.ephemerons);
  }

  void advance(std::int64_t budget) {
    const double spent = std::min(static_cast<double>(budget), left_);
    left_ -= spent;
    if (phase_ == Phase::mark) meter_.count(Work::marked_word, whole_words(spent).count);
    if (phase_ == Phase::sweep) sweep(spent / std::max(whole_phase_, 1.0));
    if (left_ <= 0 && budget > 0) next_phase();
  }

  int compact() {
    const Words live = whole_words(used());
    touched_ += std::exchange(unwritten_, 0);
    release_chunks(live);
    const Words target = settings_.compacted_size(live, size_);
    const int passes = target < size_ / 2 ? 2 : 1;
    if (passes == 2) {
      const Words chunk = Ocaml4Settings::whole_pages(target);
      peak_size_ = std::max(peak_size_, size_ + chunk);
      chunks_ = {size_ = chunk};
      meter_.count(Work::first_touch, live.count / Store::page_words);
      touched_ += live.real();
      note_footprint();
      touched_ = live.real();
    }
    touched_ = std::min(touched_, size_.real());
    fresh_ = size_.real() - touched_;
    holes_ = wide_holes_ = touched_ - live.real();
    const double moved = passes * live.real();
    meter_.count(Work::compacted_word, whole_words(moved).count);
    meter_.count(Work::compacted_block, whole_words(moved * summary_.per_word.objects).count);
    meter_.count(Work::compacted_field, whole_words(moved * summary_.per_word.slots).count);
    meter_.count(Work::compacted_pointer, whole_words(moved * summary_.per_word.pointers).count);
    return passes;
  }

  void note_footprint() {
    peak_resident_ =
        std::max(peak_resident_,
                 nursery_.resident() + to_bytes(whole_words(touched_)) + nursery_.off_heap());
  }

  void forget_footprint() { peak_resident_ = {}; }

  void report(Statistics& statistics) const {
    statistics.peak_heap = peak_size_;
    statistics.peak_resident = peak_resident_;
    margin_.report(settings_, statistics);
  }

 private:
  static constexpr Words large_block{4096};

  [[nodiscard]] double used() const { return size_.real() - holes_ - fresh_; }

  // Best fit fills the holes before it cuts into new memory.
  void allocate(double words) {
    small_words_ += words;
    const double reused = std::min(words, holes_);
    holes_ -= reused;
    wide_holes_ = std::min(wide_holes_, holes_);
    while (fresh_ < words - reused) grow(settings_.growth(Words{2}, size_));
    touch(words - reused);
  }

  void touch(double words) {
    fresh_ -= words;
    const std::uint64_t before = whole_words(touched_).count / Store::page_words;
    meter_.count(Work::first_touch,
                 whole_words(touched_ += words).count / Store::page_words - before);
  }

  void grow(Words words) {
    meter_.count(Work::added_page, words.count / Store::page_words);
    chunks_.push_back(words);
    fresh_ += words.real();
    peak_size_ = std::max(peak_size_, size_ += words);
  }

  void begin(Phase phase, double work) {
    phase_ = phase;
    whole_phase_ = left_ = work;
  }

  void next_phase() {
    if (phase_ == Phase::sweep) {
      nursery_.sweep_ended();
      phase_ = Phase::idle;
    } else if (phase_ == Phase::mark && snapshot_.ephemerons > 0) {
      begin(Phase::clean, snapshot_.ephemeron_words);
    } else {
      nursery_.marking_ended(started_at_);
      to_sweep_ = used();
      // Best fit merges a run of dead blocks for the price of its first.
      begin(Phase::sweep, size_.real() - garbage_ * (1 - texture_.runs_per_dead_block));
    }
  }

  void sweep(double share) {
    meter_.count(Work::swept_word, whole_words(share * to_sweep_).count);
    holes_ += share * garbage_;
    wide_holes_ += share * garbage_ * large_words_ / std::max(large_words_ + small_words_, 1.0);
  }

  // The newest chunks lie lowest, so the live data slides into them.
  void release_chunks(Words live) {
    const Words wanted = live + settings_.wanted_free(live);
    auto kept = chunks_.end();
    for (size_ = Words{}; kept != chunks_.begin() && size_ < wanted;) size_ += *--kept;
    chunks_.erase(chunks_.begin(), kept);
  }

  const Summary& summary_;
  M& meter_;
  const Ocaml4Settings& settings_;
  Texture texture_;
  SummaryNursery<M> nursery_{summary_, meter_};
  std::vector<Words> chunks_;
  Words size_;
  double fresh_ = 0;       // free words that were never used
  double holes_ = 0;       // free words that were
  double wide_holes_ = 0;  // those of them that can take a large block
  double touched_ = 0;
  double unwritten_ = 0;    // in buffers
  double small_words_ = 0;  // allocated so far
  double large_words_ = 0;

  Phase phase_ = Phase::idle;
  double whole_phase_ = 0;  // in units of a slice's budget
  double left_ = 0;
  Words started_at_;
  Summary::Live snapshot_;
  double garbage_ = 0;
  double to_sweep_ = 0;

  GrowthMargin margin_;
  Words peak_size_;
  Bytes peak_resident_;
};

}  // namespace gcsim
