// The incremental marking of one major cycle, and the cleaning of ephemerons that follows it
// (runtime/major_gc.c).
//
// Note [used names]. The runtime marks what the program reads from a weak slot. A trace only
// names that object, so every object that it has named since marking began is marked. That
// adds nothing for a program without weak pointers, and no trace can leave a dangling pointer.
#pragma once

#include <vector>

#include "heap/cells/custom_blocks.hpp"
#include "heap/cells/ephemerons.hpp"

#include "heap/roots.hpp"

namespace gcsim {

// Everything outside the heap that refers into it.
struct Referrers {
  Names names;
  Roots roots;
  CustomBlocks custom_blocks;
  std::vector<Ref> finalisable;  // old objects to revive once when they die
};

struct MarkRules {
  MarkLoop loop;
  const Chunks* chunks;    // if they bound the mark stack
  bool globals_in_slices;  // or else at the start, for free
  bool always_reads_keys;
};

template <Meter M>
class Marking {
 public:
  Marking(Store& store, M& meter, Referrers& referrers, MarkRules rules)
      : store_(store),
        meter_(meter),
        referrers_(referrers),
        rules_(rules),
        marker_(store, meter, rules.chunks, rules.loop),
        ephemerons_(store, meter, rules.always_reads_keys) {}

  [[nodiscard]] bool under_way() const { return step_ != Step::done; }
  [[nodiscard]] Words marked_words() const { return marked_; }
  [[nodiscard]] std::uint64_t scanned_globals() const { return scanned_globals_; }
  std::vector<Ref>& ephemerons() { return ephemerons_.all(); }
  Marker<M>& marker() { return marker_; }

  // The nursery must be empty, and every old object white.
  void start() {
    step_ = Step::globals;
    next_global_ = 0;
    marked_ = Words{};
    ephemerons_.begin_marking();
    referrers_.names.forget_used();

    Roots& roots = referrers_.roots;
    roots.meter_dynamic_scan(meter_, Work::major_root, Activity::marking);
    std::ranges::for_each(roots[RootArea::plugins], [&](Ref root) { darken(root); });
    const std::span<Ref> stack = roots[RootArea::stack];
    std::for_each(stack.rbegin(), stack.rend(), [&](Ref root) { darken(root); });
    std::ranges::for_each(roots[RootArea::native], [&](Ref root) { darken(root); });
    if (!rules_.globals_in_slices) darken_globals(max_roots);
  }

  // The deletion barrier: what was reachable when the cycle began stays alive.
  void overwritten(Ref value) {
    if (under_way()) darken(value);
  }

  // Returns what is left of the budget.
  std::int64_t mark(std::int64_t budget) {
    if (under_way() && !ephemerons_.all().empty()) darken_used();
    while (under_way()) {
      const std::int64_t left = marker_.drain(budget);
      const Words spent{static_cast<std::uint64_t>(budget) - static_cast<std::uint64_t>(left)};
      meter_.count(Work::marked_word, spent.count);
      marked_ += spent;
      if (left <= 0) return left;
      budget = left - find_more(left);
    }
    return budget;
  }

  // Takes its cost from `budget`, and returns whether it is done.
  bool clean(std::int64_t& budget) { return ephemerons_.clean(budget, marker_.page_table()); }

 private:
  enum class Step : std::uint8_t { globals, main, finalisers, done };

  void darken(Ref value) { marked_ += Words{marker_.darken(value)}; }

  // Note [used names]
  void darken_used() {
    referrers_.names.drain_used([&](Ref object) {
      if (store_.is_white(object)) darken(object);
    });
  }

  // With an empty stack, takes the next step towards the end of marking. Returns its cost.
  std::int64_t find_more(std::int64_t budget) {
    if (step_ == Step::globals) return darken_globals(budget);
    if (!ephemerons_.pass_done()) {
      const std::int64_t spent = ephemerons_.mark_next(marker_);
      marked_ += Words{static_cast<std::uint64_t>(spent)};
      return spent;
    }
    darken_used();
    if (marker_.take_progress()) {
      ephemerons_.begin_pass();
    } else if (step_ == Step::main) {
      revive_finalisable();
    } else {
      end_marking();
    }
    return 0;
  }

  std::int64_t darken_globals(std::int64_t budget) {
    const std::span<Ref> globals = referrers_.roots[RootArea::globals];
    const std::size_t first = std::min(next_global_, globals.size());
    const std::size_t count = std::min<std::size_t>(globals.size() - first, budget);
    for (const Ref root : globals.subspan(first, count)) darken(root);
    meter_.count(Work::major_root, count);
    next_global_ = first + count;
    if (next_global_ == globals.size()) {
      step_ = Step::main;
      scanned_globals_ = globals.size();
    }
    return static_cast<std::int64_t>(count);
  }

  void revive_finalisable() {
    step_ = Step::finalisers;
    std::vector<Ref>& objects = referrers_.finalisable;
    const auto dead = std::stable_partition(objects.begin(), objects.end(),
                                            [&](Ref object) { return !store_.is_white(object); });
    meter_.count(Work::major_root, objects.size());
    std::for_each(dead, objects.end(), [&](Ref object) { darken(object); });
    objects.erase(dead, objects.end());
  }

  void end_marking() {
    const auto if_marked = [&](Ref object) {
      return null_unless(store_.header(object).colour() != Colour::white, object);
    };
    referrers_.names.update_settled(if_marked);
    referrers_.custom_blocks.update_old(if_marked);
    std::erase_if(referrers_.finalisable, [&](Ref object) { return store_.is_white(object); });
    step_ = Step::done;
    ephemerons_.begin_cleaning();
  }

  Store& store_;
  M& meter_;
  Referrers& referrers_;
  MarkRules rules_;
  Marker<M> marker_;
  Ephemerons<M> ephemerons_;

  Step step_ = Step::done;
  std::size_t next_global_ = 0;
  std::uint64_t scanned_globals_ = 0;
  Words marked_;
};

}  // namespace gcsim
