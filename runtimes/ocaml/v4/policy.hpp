// When OCaml 4 collects, and how much: caml_gc_dispatch and everything that calls it. The heap
// that does the work is a parameter, so these rules exist once.
//
// Note [virtual time]. A collection can only happen between epochs, at the boundary nearest to
// where it is due. The triggers run on the exact allocation clock all the same, so the rounding
// does not add up, and the number of collections does not depend on the length of epochs.
#pragma once

#include <limits>

#include "heap/cells/domain_fills.hpp"
#include "heap/cells/generations.hpp"
#include "heap/meter.hpp"
#include "heap/statistics.hpp"
#include "runtimes/ocaml/common/table_limit.hpp"
#include "runtimes/ocaml/v4/pacer.hpp"
#include "runtimes/ocaml/v4/rules.hpp"
#include "traces/event.hpp"

namespace gcsim {

enum class Phase : std::uint8_t { idle, mark, clean, sweep };

template <class H>
concept IncrementalHeap = requires(H heap, std::int64_t budget, Words now) {
  { heap.phase() } -> std::same_as<Phase>;
  { heap.size() } -> std::same_as<Words>;
  { heap.free_words() } -> std::same_as<Words>;
  { heap.marked_words() } -> std::same_as<Words>;  // in this cycle or the last
  { heap.scanned_globals() } -> std::same_as<std::uint64_t>;
  { heap.collect_young(now) } -> std::same_as<Promotion>;
  heap.nursery_resized();
  heap.start_cycle();
  heap.advance(budget);                     // works on the current phase, and stops at its end
  { heap.compact() } -> std::same_as<int>;  // the runtime counts each pass
};

template <Meter M, IncrementalHeap Heap>
class Ocaml4Policy {
 public:
  using TypedSettings = Ocaml4Settings;

  // The heap reads `settings` too, which this keeps equal to `live`.
  Ocaml4Policy(Heap& heap, M& meter, LiveSettings& live, Ocaml4Settings& settings,
               Ocaml4Rules /*rules*/)
      : heap_(heap), meter_(meter), live_(live), settings_(settings) {}

  Statistics& statistics() { return statistics_; }
  [[nodiscard]] Words clock() const { return clock_; }
  [[nodiscard]] Words next_trigger() const {
    return emptied_at_ + (half_trigger_ ? settings_.minor_heap / 2 : settings_.minor_heap);
  }

  // It has one minor heap, whatever the trace had.
  [[nodiscard]] Words capacity() const { return settings_.minor_heap; }
  [[nodiscard]] static Sharing sharing() { return {}; }
  void share(const Sharing& /*sharing*/) {}

  // Runs what is due before the middle of the next `words` of young allocation.
  void allocate_young(Words words, const Domains& /*domains*/ = {}) {
    if (words > Words{}) serve_requests(MinorCause::major_cycle);
    run_triggers_before(clock_ + words / 2);
    clock_ += words;
    statistics_.allocated += words;
  }

  // If the slice ends a cycle, the next one starts only when the program allocates again.
  void allocated_old(Allocation allocation) {
    statistics_.allocated += allocation.old;
    const bool due = pacer_.add_allocation(allocation.old);
    if (!due && !minor_requested_) return;
    if (!minor_requested_) catch_up(clock_);
    slice_requested_ |= due;
    dispatch(MinorCause::major_allocation);
  }

  TableLimit& table() { return table_; }

  void table_overflowed(TableLimit::Overflow overflow) {
    catch_up(clock_ - overflow.ago);
    minor_requested_ = true;
    dispatch(MinorCause::remembered_set);
    overflow.in_bulk ? serve_requests(MinorCause::major_cycle) : serve_after_allocation();
  }

  void array_filled_with_young_value() {
    catch_up(clock_);
    minor_collection(MinorCause::large_array);
  }

  // alloc_custom_gen
  template <class Keep>
  void custom_block(const Event& event, Keep keep) {
    const auto share = [](std::uint64_t part, std::uint64_t whole) {
      return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
    };
    const bool sized = event.kind == EventKind::off_heap;
    const std::uint64_t young =
        sized ? std::min(event.amount, settings_.custom_minor_max.count) : event.amount;
    const std::uint64_t major_limit =
        sized ? to_bytes(heap_.size()).count / 150 * settings_.custom_major_ratio : event.limit;
    const std::uint64_t minor_limit =
        sized ? to_bytes(settings_.minor_heap).count / 100 * settings_.custom_minor_ratio
              : event.limit;
    keep(Bytes{sized ? event.amount : 0}, Pressure{std::min(share(young, major_limit), 1.0)});
    young_pressure_ += share(young, minor_limit);
    const bool slice_due =
        pacer_.add_pressure(std::min(share(event.amount - young, major_limit), 1.0));
    if (young_pressure_ > 1 || ++custom_blocks_ > settings_.minor_heap.count / 8) {
      catch_up(clock_);
      slice_requested_ |= slice_due;
      minor_collection(MinorCause::off_heap);
    } else if (slice_due) {
      catch_up(clock_);
      slice_requested_ = true;
      dispatch(MinorCause::off_heap);
      serve_after_allocation();
    }
  }

  // The Gc module (runtime/gc_ctrl.c).
  void request(const Event& event) {
    catch_up(clock_);
    switch (event.kind) {
      case EventKind::minor: minor_collection(MinorCause::program); break;
      case EventKind::slice: ordered_slice(Words{event.amount}); break;
      case EventKind::set: change_setting(event); break;
      case EventKind::major:
      case EventKind::full_major:
      case EventKind::compact: full_collection(event.kind); break;
      default: break;
    }
    serve_requests(MinorCause::program);
  }

  void run_due_triggers() { run_triggers_before(clock_); }
  void run_slice() {
    catch_up(clock_);
    slice_requested_ = true;
    dispatch(MinorCause::major_allocation);
  }

 private:
  void run_triggers_before(Words limit) {
    while (next_trigger() < limit) {
      now_ = std::max(now_, next_trigger());
      dispatch(half_trigger_ ? MinorCause::major_cycle : MinorCause::nursery_full);
      serve_requests(MinorCause::major_cycle);
    }
  }

  void end_collection() { meter_.end({heap_.size(), heap_.size() - heap_.free_words()}); }

  void catch_up(Words time) {
    serve_requests(MinorCause::major_cycle);
    run_triggers_before(time);
    now_ = std::max(now_, time);
  }

  void minor_collection(MinorCause cause) {
    minor_requested_ = true;
    serve_requests(cause);
  }

  void serve_requests(MinorCause cause) {
    for (; minor_requested_ || slice_requested_; cause = MinorCause::major_cycle) dispatch(cause);
  }

  // The allocation that served one request goes ahead, so a further one has something to collect.
  void serve_after_allocation() {
    if (minor_requested_) now_ += Words{2};
    serve_requests(MinorCause::major_cycle);
  }

  // caml_gc_dispatch. It cannot tell a request from its own trigger, so it always does what the
  // next trigger would have: a slice in the nursery's first half, a collection in its second.
  void dispatch(MinorCause cause) {
    (half_trigger_ ? slice_requested_ : minor_requested_) = true;
    if (heap_.phase() == Phase::idle) minor_requested_ = slice_requested_ = true;
    if (std::exchange(minor_requested_, false)) {
      half_trigger_ = true;
      empty_nursery(cause);
    }
    if (std::exchange(slice_requested_, false)) {
      half_trigger_ = false;
      slice({});
    }
  }

  // The runtime does not count a collection of an empty nursery. Its clock may say so while the
  // heap still has the objects of an epoch that began before the last trigger.
  void empty_nursery(MinorCause cause) {
    const Words used = now_ - std::exchange(emptied_at_, now_);
    meter_.begin(Collection::minor, now_);
    if (used > Words{}) {
      ++statistics_.minors[ordinal(cause)];
      meter_.count(Work::minor_collection, 1);
    }
    const Promotion promoted = heap_.collect_young(now_);
    end_collection();
    meter_.count(Work::resumption, used > Words{});
    statistics_.promoted += promoted.words;
    pacer_.nursery_emptied(used);
    slice_requested_ |= promoted.words > Words{} && pacer_.add_allocation(promoted.words);
    slice_requested_ |= pacer_.add_pressure(promoted.pressure.share);
    young_pressure_ = 0;
    custom_blocks_ = 0;
  }

  void slice(std::optional<Words> ordered) {
    ++statistics_.slices;
    const Phase phase = heap_.phase();
    const double share = pacer_.begin_slice(heap_.size(), ordered);
    meter_.begin(Collection::slice, now_);
    meter_.count(Work::slice, 1);
    if (phase == Phase::idle) {
      start_cycle();
      pacer_.put_back(share);
    } else if (phase == Phase::sweep) {
      heap_.advance(Ocaml4Pacer::sweep_budget(share, heap_.size()));
    } else {
      heap_.advance(pacer_.mark_budget(share, heap_.size(), heap_.scanned_globals()));
    }
    end_collection();
    if (heap_.phase() != Phase::idle) return;
    cycle_ended(MajorCause::pacer);
    consider_compaction();
  }

  void ordered_slice(Words work) {
    if (heap_.phase() == Phase::idle) {
      slice_requested_ = true;
    } else {
      slice(work);
    }
  }

  void start_cycle() {
    heap_at_cycle_start_ = heap_.size();
    heap_.start_cycle();
  }

  void cycle_ended(MajorCause cause) {
    ++statistics_.majors[ordinal(cause)];
    minor_requested_ = true;
  }

  // caml_empty_minor_heap, then caml_finish_major_cycle.
  void finish_cycle(MajorCause cause) {
    empty_nursery(cause == MajorCause::program ? MinorCause::program : MinorCause::major_cycle);
    meter_.begin(Collection::full, now_);
    pacer_.finished_at_once(heap_.phase() == Phase::idle);
    if (heap_.phase() == Phase::idle) start_cycle();
    while (heap_.phase() != Phase::idle) heap_.advance(std::numeric_limits<std::int64_t>::max());
    end_collection();
    cycle_ended(cause);
  }

  // Between its two cycles the runtime serves the first one's request, which starts the second.
  void full_collection(EventKind kind) {
    finish_cycle(MajorCause::program);
    if (kind != EventKind::major) {
      serve_requests(MinorCause::program);
      finish_cycle(MajorCause::program);
    }
    if (kind == EventKind::compact || too_much_free(heap_.free_words(), heap_.size())) compact();
  }

  [[nodiscard]] bool too_much_free(Words free, Words heap) const {
    const double overhead = 100 * free.real() / std::max((heap - free).real(), 1e-9);
    return std::min(overhead, 999'999.0) >= static_cast<double>(settings_.max_overhead);
  }

  // caml_compact_heap_maybe: a cheap estimate first, and a whole cycle to confirm it. Objects
  // marked twice can push the count past the heap's size, and the runtime's difference then wraps.
  void consider_compaction() {
    if (statistics_.major_collections() < 3) return;
    if (heap_.size() <= settings_.chunk_size(Words{}, heap_.size()) * 2) return;
    const Words marked = heap_.marked_words();
    if (marked > heap_at_cycle_start_ * 9 / 10 && too_much_free(heap_.size(), heap_.size()))
      statistics_.near_whole_cycle = std::max(statistics_.near_whole_cycle, marked);
    if (!too_much_free(heap_at_cycle_start_ - marked, heap_at_cycle_start_)) return;
    finish_cycle(MajorCause::compaction_check);
    if (too_much_free(heap_.free_words(), heap_.size())) compact();
  }

  void compact() {
    meter_.begin(Collection::compaction, now_);
    statistics_.compactions += heap_.compact();
    end_collection();
  }

  void change_setting(const Event& event) {
    if (!live_.program_sets(event.name, event.amount)) return;
    const Ocaml4Settings wanted(live_.values());
    const bool resized = wanted.minor_heap != settings_.minor_heap;
    if (resized) {
      if (now_ > emptied_at_) minor_requested_ = false;
      empty_nursery(MinorCause::program);
      half_trigger_ = false;
    }
    const Ocaml4Settings before = std::exchange(settings_, wanted);
    if (resized) {
      heap_.nursery_resized();
      table_ = TableLimit(settings_.minor_heap);
    }
    if (wanted.window != before.window) pacer_.window_changed();
    if (wanted.fit != before.fit) {
      finish_cycle(MajorCause::program);
      finish_cycle(MajorCause::program);
      compact();
    }
  }

  Heap& heap_;
  M& meter_;
  LiveSettings& live_;
  Ocaml4Settings& settings_;
  Ocaml4Pacer pacer_{settings_};
  Statistics statistics_;
  Words clock_;       // young allocation up to this boundary
  Words now_;         // the same at the latest dispatch; see Note [virtual time]
  Words emptied_at_;  // and at the latest minor collection
  bool half_trigger_ = false;
  bool minor_requested_ = false;
  bool slice_requested_ = false;
  TableLimit table_{settings_.minor_heap};
  double young_pressure_ = 0;
  std::uint64_t custom_blocks_ = 0;
  Words heap_at_cycle_start_;
};

}  // namespace gcsim
