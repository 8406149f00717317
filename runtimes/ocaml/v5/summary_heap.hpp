// OCaml 5's heap as a few totals, for the fast engine. What the summary says was unreachable when
// one cycle began is freed during the next, evenly as it sweeps.
#pragma once

#include "runtimes/ocaml/common/summary_nursery.hpp"
#include "runtimes/ocaml/v5/policy.hpp"

namespace gcsim {

template <Meter M>
class Ocaml5SummaryHeap {
 public:
  Ocaml5SummaryHeap(const Summary& summary, M& meter, const Ocaml5Settings& /*settings*/,
                    Texture texture, const Ocaml5Rules& rules)
      : summary_(summary), meter_(meter), texture_(texture), idles_(rules.idles) {}

  SummaryNursery<M>& nursery() { return nursery_; }
  void nursery_resized() { nursery_.resized(); }
  void share(Words touched, double /*busy_domains*/) { nursery_.touch(touched); }
  [[nodiscard]] Words size() const { return whole_words(pools_ + large_.used); }
  [[nodiscard]] Words free_words() const {
    return std::min(whole_words(pools_ - small_.used), size());
  }

  void allocate_direct(const Summary::Moment& moment) {
    all_large_ += moment.direct.large.real();
    unwritten_ += moment.unwritten.real();
    allocate(moment.direct.old.real(), moment.direct.large.real());
  }

  void add_garbage(Words words) { allocate(words.real(), 0); }

  Promotion collect_young(Words now) {
    nursery_.allocate_until(now);
    const Promotion promotion = nursery_.collect(now);
    allocate(promotion.words.real(), promotion.words.real() * summary_.per_word.large_young_words);
    peak_ = whole_words(peak_pools_ + peak_large_);
    return promotion;
  }

  std::int64_t advance(std::int64_t budget) {
    const double spent = std::min(static_cast<double>(budget), left_);
    left_ -= spent;
    const double share = whole_step_ > 0 ? spent / whole_step_ : 1;
    if (step_ == Step::pools) {
      meter_.count(Work::swept_word, whole_words(share * pools_at_start_).count);
      small_.used -= share * small_.unswept;
      pools_ = std::max(pools_ - share * small_.unswept * texture_.released_share, small_.used);
    }
    if (step_ == Step::large) large_.used -= share * large_.unswept;
    if (step_ == Step::marking) meter_.count(Work::marked_word, whole_words(spent).count);
    if (left_ <= 0) next_step();
    return static_cast<std::int64_t>(std::ceil(spent));
  }

  // The sweeper counts every pool, whoever sweeps it.
  std::int64_t take_lazy_work() { return 0; }
  [[nodiscard]] bool cycle_is_done() const { return step_ == Step::done; }

  void end_cycle() {
    live_ = summary_.live_at(nursery_.emptied_at());
    for (Space* space : {&small_, &large_}) space->unswept = space->unmarked;
  }

  void compact() {
    pools_ = mapped_ = small_.used;
    meter_.count(Work::compacted_word, whole_words(live_.words).count);
    meter_.count(Work::compacted_block, whole_words(live_.words * summary_.per_word.objects).count);
    meter_.count(Work::compacted_field, whole_words(live_.words * summary_.per_word.slots).count);
    meter_.count(Work::compacted_pointer,
                 whole_words(live_.words * summary_.per_word.pointers).count);
  }

  void start_cycle() {
    large_at_start_ = large_.used;
    pools_at_start_ = pools_;
    marks_ = false;
    begin(Step::pools, idles_ ? small_.used - small_.unswept : pools_);
  }

  void start_marking() {
    started_at_ = nursery_.emptied_at();
    live_ = summary_.live_at(started_at_);
    const auto share_left = [&](Step step) {
      return step_ == step ? (left_ + 1) / (whole_step_ + 1) : step_ < step ? 1.0 : 0.0;
    };
    small_.find_garbage(live_.words - live_.large_words, share_left(Step::pools));
    large_.find_garbage(live_.large_words, share_left(Step::large));
    marks_ = true;
    if (step_ == Step::marking) begin(Step::marking, live_.words);
  }
  [[nodiscard]] bool awaits_marking() const { return step_ == Step::marking && !marks_; }

  void note_footprint() {
    peak_resident_ = std::max(peak_resident_, nursery_.resident() +
                                                  to_bytes(whole_words(mapped_ + touched_large_)) +
                                                  nursery_.off_heap());
  }

  void forget_footprint() { peak_resident_ = {}; }

  void report(Statistics& statistics) const {
    statistics.peak_heap = peak_ > Words{} ? peak_ : whole_words(peak_pools_ + peak_large_);
    statistics.peak_resident = peak_resident_;
  }

 private:
  enum class Step : std::uint8_t { pools, large, marking, ephemeron_marking, cleaning, done };

  struct Space {
    double used = 0;
    double unswept = 0;   // garbage that this cycle frees
    double unmarked = 0;  // and that the next one will

    void find_garbage(double live, double share_left_to_sweep) {
      unmarked = std::max(used - unswept * share_left_to_sweep - live, 0.0);
    }
  };

  void allocate(double words, double large) {
    small_.used += words - large;
    large_.used += large;
    pools_ = std::max(pools_, small_.used * texture_.pool_words_per_word);
    const std::uint64_t mapped = grow(mapped_, pools_);
    meter_.count(Work::added_page, mapped);
    peak_large_ = std::max(peak_large_, large_.used);
    meter_.count(Work::first_touch, mapped + grow(touched_large_, large_.used * written_share()));
    peak_pools_ = std::max(peak_pools_, pools_);
    note_footprint();
  }

  [[nodiscard]] double written_share() const { return 1 - unwritten_ / std::max(all_large_, 1.0); }

  // Returns the new pages.
  static std::uint64_t grow(double& touched, double size) {
    const std::uint64_t before = whole_words(touched).count / Store::page_words;
    return whole_words(touched = std::max(touched, size)).count / Store::page_words - before;
  }

  void begin(Step step, double work) {
    step_ = step;
    whole_step_ = left_ = std::max(work, 0.0);
  }

  void next_step() {
    switch (step_) {
      case Step::pools: return begin(Step::large, large_at_start_);
      case Step::large: nursery_.sweep_ended(); return begin(Step::marking, live_.words);
      case Step::marking: return begin(Step::ephemeron_marking, live_.ephemeron_words);
      case Step::ephemeron_marking:
        nursery_.marking_ended(started_at_);
        return begin(Step::cleaning, live_.ephemeron_words);
      default: step_ = Step::done;
    }
  }

  const Summary& summary_;
  M& meter_;
  Texture texture_;
  bool idles_;
  bool marks_ = !idles_;
  SummaryNursery<M> nursery_{summary_, meter_};

  Space small_;
  Space large_;
  double pools_ = 0;   // in words, as are the rest
  double mapped_ = 0;  // for pools, released ones included
  double pools_at_start_ = 0;
  double large_at_start_ = 0;

  Step step_ = idles_ ? Step::marking : Step::cleaning;
  double whole_step_ = 0;  // in units of a slice's budget
  double left_ = 0;
  Words started_at_;
  Summary::Live live_;

  double peak_pools_ = 0;
  double peak_large_ = 0;
  double touched_large_ = 0;
  double all_large_ = 0;  // allocated directly so far
  double unwritten_ = 0;  // of that
  Words peak_;
  Bytes peak_resident_;
};

}  // namespace gcsim
