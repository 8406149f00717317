// When OCaml 5 collects, and how much, with one domain: caml_poll_gc_work and everything that calls
// it. As in Ocaml4Policy, the heap is a parameter and time is virtual.
#pragma once

#include <concepts>
#include <optional>
#include <utility>

#include "heap/cells/generations.hpp"
#include "heap/meter.hpp"
#include "heap/statistics.hpp"
#include "runtimes/ocaml/table_limit.hpp"
#include "runtimes/ocaml/v5/rules.hpp"
#include "runtimes/ocaml/v5/settings.hpp"
#include "traces/event.hpp"

namespace gcsim {

// A cycle is always under way: it sweeps the last one's garbage, marks, and cleans ephemerons.
template <class H>
concept CyclingHeap = requires(H heap, std::int64_t budget, Words now) {
  { heap.size() } -> std::same_as<Words>;
  { heap.free_words() } -> std::same_as<Words>;
  { heap.collect_young(now) } -> std::same_as<Promotion>;
  heap.nursery_resized();
  { heap.advance(budget) } -> std::same_as<std::int64_t>;  // the work done
  { heap.take_lazy_work() } -> std::same_as<std::int64_t>;
  { heap.cycle_is_done() } -> std::same_as<bool>;
  heap.end_cycle();
  heap.compact();  // only between end_cycle and start_cycle
  heap.start_cycle();
};

template <Meter M, CyclingHeap Heap>
class Ocaml5Policy {
 public:
  using TypedSettings = Ocaml5Settings;

  Ocaml5Policy(Heap& heap, M& meter, LiveSettings& live, Ocaml5Settings& settings,
               const Ocaml5Rules& rules)
      : heap_(heap), meter_(meter), live_(live), settings_(settings), rules_(rules) {}

  Statistics& statistics() { return statistics_; }
  TableLimit& table() { return table_; }
  [[nodiscard]] Words clock() const { return clock_; }

  // Runs what is due before the middle of the next `words` of young allocation.
  void allocate_young(Words words) {
    run_triggers_before(clock_ + words / 2);
    clock_ += words;
    statistics_.allocated += words;
  }

  // Marshal adds to the count without looking at it.
  void allocated_old(Allocation allocation) {
    statistics_.allocated += allocation.old;
    unpaced_.words += allocation.old;
    unpaced_.direct_words += allocation.old;
    if (allocation.old == allocation.unmarshalled) return;
    if (!rules_.pacing.slice_is_due(unpaced_, settings_.minor_heap)) return;
    catch_up(clock_);
    urgent_slice_ = rules_.pacing.slice_is_due(unpaced_, settings_.minor_heap);
    serve_requests();
  }

  void table_overflowed(TableLimit::Overflow overflow) {
    catch_up(clock_ - overflow.ago);
    request_minor(MinorCause::remembered_set);
  }

  void array_filled_with_young_value() {
    catch_up(clock_);
    request_minor(MinorCause::large_array);
  }

  // alloc_custom_gen
  template <class Keep>
  void custom_block(const Event& event, Keep keep) {
    const bool sized = event.kind == EventKind::off_heap;
    const bool charged = rules_.charges_channels || event.name != channel_name;
    const Bytes size{sized ? event.amount : 0};
    const auto amount = static_cast<double>(charged ? event.amount : 0);
    const auto limit = static_cast<double>(event.limit);
    const Pressure pressure =
        limit == 0 ? Pressure{0, amount} : Pressure{std::min(amount / limit, 1.0)};

    if (amount > settings_.custom_minor_max.real()) {
      keep(size, {});
      charge(pressure, 1);
      if (!urgent_slice_) return;
      catch_up(clock_);
      return serve_requests();
    }
    keep(size, pressure);
    const Bytes minor_limit = to_bytes(settings_.minor_heap) / 100 * settings_.custom_minor_ratio;
    young_pressure_ += amount / (limit == 0 ? minor_limit.real() : limit);
    if (young_pressure_ <= 1 && ++custom_blocks_ <= settings_.minor_heap.count / 8) return;
    catch_up(clock_);
    request_minor(MinorCause::off_heap);
  }

  // The Gc module (runtime/gc_ctrl.c).
  void request(const Event& event) {
    catch_up(clock_);
    switch (event.kind) {
      case EventKind::minor: request_minor(MinorCause::program); break;
      case EventKind::slice:
        slice(Collection::slice,
              static_cast<std::int64_t>(std::min(event.amount, std::uint64_t{1} << 50)));
        break;
      case EventKind::set: change_setting(event); break;
      case EventKind::major:
        empty_nursery(MinorCause::program);
        finish_cycle(false);
        break;
      case EventKind::full_major:
      case EventKind::compact:
        for (int i = 0; i < 3; ++i)
          finish_cycle(i == 2 && event.kind == EventKind::compact && rules_.compacts);
        break;
      default: break;
    }
    serve_requests();
  }

  void run_due_triggers() { run_triggers_before(clock_); }

 private:
  static constexpr std::int64_t chunk = 16384;
  static constexpr double urgent_pressure = 0.2;

  // caml_adjust_gc_speed. Each of so many blocks is worth at most a whole cycle.
  void charge(Pressure pressure, double blocks) {
    const Bytes limit = to_bytes(heap_.size()) / 150 * settings_.custom_major_ratio;
    unpaced_.pressure +=
        pressure.share + std::min(pressure.bytes / std::max(limit.real(), 1.0), blocks);
    urgent_slice_ |= pressure.share + pressure.bytes > 0 && unpaced_.pressure > urgent_pressure;
  }

  [[nodiscard]] Words next_trigger() const {
    return emptied_at_ + (half_trigger_ ? settings_.minor_heap / 2 : settings_.minor_heap);
  }

  // A full nursery schedules no slice.
  void run_triggers_before(Words limit) {
    while (next_trigger() < limit) {
      now_ = std::max(now_, next_trigger());
      if (std::exchange(half_trigger_, false)) {
        schedule_slice();
      } else {
        empty_nursery(MinorCause::nursery_full);
      }
      serve_requests();
    }
  }

  void catch_up(Words time) {
    run_triggers_before(time);
    now_ = std::max(now_, time);
  }

  // At most once between two minor collections (advance_global_major_slice_epoch).
  void schedule_slice() {
    const std::uint64_t minors = statistics_.minor_collections();
    slice_requested_ |= std::exchange(scheduled_at_, minors) != minors;
  }

  void request_minor(MinorCause cause) {
    schedule_slice();
    empty_nursery(cause);
    serve_requests();
  }

  // An urgent slice that leaves a debt, because it ended a cycle, is followed by one more.
  void serve_requests() {
    while (std::exchange(slice_requested_, false) || urgent_slice_) {
      slice(Collection::slice, 0);
      slice_requested_ = std::exchange(urgent_slice_, false);
    }
  }

  void empty_nursery(MinorCause cause) {
    ++statistics_.minors[ordinal(cause)];
    emptied_at_ = now_;
    half_trigger_ = true;
    meter_.begin(Collection::minor, now_);
    meter_.count(Work::minor_collection, 1);
    const Promotion promoted = heap_.collect_young(now_);
    end_collection();
    statistics_.promoted += promoted.words;
    unpaced_.words += promoted.words;
    charge(promoted.pressure, static_cast<double>(custom_blocks_ + 1));
    young_pressure_ = 0;
    custom_blocks_ = 0;
  }

  // major_collection_slice. It does the `ordered` work, or if that is zero what is owed. Neither
  // debt nor credit is capped, and both outlast the cycle. Returns whether the cycle ended.
  bool slice(Collection kind, std::int64_t ordered, bool compact = false) {
    ++statistics_.slices;
    debt_ += rules_.pacing.work_owed(std::exchange(unpaced_, {}), heap_.size(),
                                     static_cast<double>(settings_.space_overhead)) -
             heap_.take_lazy_work();
    meter_.begin(kind, now_);
    meter_.count(Work::slice, 1);
    for (std::int64_t left = ordered > 0 ? ordered : debt_; left > 0 && !heap_.cycle_is_done();) {
      const std::int64_t done = heap_.advance(std::min(left, chunk));
      left -= done;
      debt_ -= done;
    }
    end_collection();
    urgent_slice_ &= debt_ > 0;
    if (!heap_.cycle_is_done()) return false;
    next_cycle(kind, compact);
    return true;
  }

  // stw_cycle_all_domains
  void next_cycle(Collection kind, bool compact) {
    empty_nursery(kind == Collection::full ? MinorCause::program : MinorCause::major_cycle);
    ++statistics_
          .majors[ordinal(kind == Collection::full ? MajorCause::program : MajorCause::pacer)];
    heap_.end_cycle();
    if (compact) {
      ++statistics_.compactions;
      meter_.begin(Collection::compaction, now_);
      heap_.compact();
      end_collection();
    }
    meter_.begin(kind, now_);
    heap_.start_cycle();
    end_collection();
  }

  // caml_finish_major_cycle
  void finish_cycle(bool compact) {
    empty_nursery(MinorCause::program);
    while (!slice(Collection::full, 10'000'000, compact)) {
    }
  }

  void change_setting(const Event& event) {
    if (!live_.program_sets(event.name, event.amount)) return;
    const Ocaml5Settings wanted(live_.values());
    const bool resized = wanted.minor_heap != settings_.minor_heap;
    if (resized) empty_nursery(MinorCause::program);
    settings_ = wanted;
    if (!resized) return;
    heap_.nursery_resized();
    table_ = TableLimit(settings_.minor_heap);
  }

  void end_collection() { meter_.end({heap_.size(), heap_.size() - heap_.free_words()}); }

  Heap& heap_;
  M& meter_;
  LiveSettings& live_;
  Ocaml5Settings& settings_;
  const Ocaml5Rules& rules_;
  Statistics statistics_;
  TableLimit table_{settings_.minor_heap};

  Words clock_;       // young allocation up to this boundary
  Words now_;         // the same at the latest poll
  Words emptied_at_;  // and at the latest minor collection
  bool half_trigger_ = true;
  bool slice_requested_ = false;
  bool urgent_slice_ = false;
  std::uint64_t scheduled_at_ = 0;  // in minor collections

  Unpaced unpaced_;
  std::int64_t debt_ = 0;
  double young_pressure_ = 0;
  std::uint64_t custom_blocks_ = 0;
};

}  // namespace gcsim
