// When OCaml 5 collects, and how much: caml_poll_gc_work and everything that calls it. As in
// Ocaml4Policy, the heap is a parameter and time is virtual.
//
// Several domains share one debt and stop for each other's collections, so they act as one domain
// with a wider nursery.
#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <utility>

#include "heap/cells/domain_fills.hpp"
#include "heap/cells/generations.hpp"
#include "heap/meter.hpp"
#include "heap/statistics.hpp"
#include "runtimes/ocaml/common/table_limit.hpp"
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
  heap.start_marking();
  { heap.awaits_marking() } -> std::same_as<bool>;  // with nothing left to sweep
  heap.share(now, 1.0);  // the minor heaps' touched words, and how many domains promote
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

  [[nodiscard]] const Sharing& sharing() const { return sharing_; }
  // The young allocation from one minor collection to the next.
  [[nodiscard]] Words capacity() const {
    return is_shared_ ? times_start_up_size(sharing_.breadth) : settings_.minor_heap;
  }
  void share(const Sharing& sharing) {
    is_shared_ = true;
    sharing_ = sharing;
    heap_.share(times_start_up_size(sharing.touched), sharing.overlap);
  }

  // Runs what is due before the middle of the next `words` of young allocation.
  void allocate_young(Words words, const Domains& domains = {}) {
    const std::uint64_t minors = statistics_.minor_collections();
    if (!domains.parts.empty()) {
      fills_.add(domains);
      share(fills_.sharing(start_up_size_));
    }
    run_triggers_before(clock_ + words / 2);
    if (!domains.parts.empty() && statistics_.minor_collections() > minors) fills_.add(domains);
    clock_ += words;
    statistics_.allocated += words;
  }

  // Marshal adds to the count without looking at it.
  void allocated_old(Allocation allocation) {
    statistics_.allocated += allocation.old;
    add_to_debt(allocation.old);
    unpaced_.direct_words += allocation.old;
    if (allocation.old == allocation.unmarshalled) return;
    if (!rules_.pacing.slice_is_due(unpaced_, capacity())) return;
    catch_up(clock_);
    urgent_slice_ = rules_.pacing.slice_is_due(unpaced_, capacity());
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
    const Bytes minor_limit = to_bytes(capacity()) / 100 * settings_.custom_minor_ratio;
    young_pressure_ += amount / (limit == 0 ? minor_limit.real() : limit);
    if (young_pressure_ <= 1 && ++custom_blocks_ <= capacity().count / 8) return;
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
        finish_cycle(false, false);
        break;
      case EventKind::ramp_up: ramps_up_ = rules_.has_ramps && event.amount != 0; break;
      case EventKind::ramp_down: ramp_down(event); break;
      case EventKind::full_major:
      case EventKind::compact:
        for (int i = 0; i < 3; ++i)
          finish_cycle(i == 2 && event.kind == EventKind::compact && rules_.compacts, i == 2);
        break;
      default: break;
    }
    serve_requests();
  }

  void run_due_triggers() { run_triggers_before(clock_); }
  void run_slice() {
    catch_up(clock_);
    slice(Collection::slice, 0);
    if (marking_requested_) empty_nursery(MinorCause::major_cycle);
  }

 private:
  static constexpr std::int64_t chunk = 16384;
  static constexpr double urgent_pressure = 0.2;
  static constexpr std::int64_t small_heap_limit = 262'144;

  [[nodiscard]] Words times_start_up_size(double times) const {
    return Words{static_cast<std::uint64_t>(std::max(times * start_up_size_.real(), 2.0))};
  }

  void add_to_debt(Words words) { (ramps_up_ ? suspended_ : unpaced_.words) += words; }

  void ramp_down(const Event& event) {
    const double share =
        static_cast<double>(event.amount) / std::max(static_cast<double>(event.limit), 1.0);
    const Words resumed{static_cast<std::uint64_t>(suspended_.real() * std::min(share, 1.0))};
    suspended_ -= resumed;
    unpaced_.words += resumed;
  }

  // caml_adjust_gc_speed. Each of so many blocks is worth at most a whole cycle.
  void charge(Pressure pressure, double blocks) {
    const Bytes limit = to_bytes(heap_.size()) / 150 * settings_.custom_major_ratio;
    unpaced_.pressure +=
        pressure.share + std::min(pressure.bytes / std::max(limit.real(), 1.0), blocks);
    urgent_slice_ |= pressure.share + pressure.bytes > 0 && unpaced_.pressure > urgent_pressure;
  }

  [[nodiscard]] Words next_trigger() const {
    return emptied_at_ + (half_trigger_ ? capacity() / 2 : capacity());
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
    // caml_request_major_slice does not let marking wait for the nursery to fill.
    if (urgent_slice_ && marking_requested_) {
      schedule_slice();
      empty_nursery(MinorCause::major_cycle);
    }
    while (std::exchange(slice_requested_, false) || urgent_slice_) {
      slice(Collection::slice, 0);
      slice_requested_ = std::exchange(urgent_slice_, false);
    }
  }

  // The recorder gives all domains equal turns. In a plain run those without a CPU stand still, so
  // the same allocation takes more collections, though each domain's objects get as long to die.
  std::uint64_t count_in_turns(MinorCause cause) {
    if (cause != MinorCause::nursery_full) return 1;
    const std::uint64_t more = take_whole(turns_ += sharing_.crowding - 1);
    statistics_.minors[ordinal(cause)] += more;
    return 1 + more;
  }

  void stop_domains(std::uint64_t times) {
    meter_.count(Work::domain_barrier, sharing_.domains * times);
    ticks_ += sharing_.lost_ticks * static_cast<double>(times);
    meter_.count(Work::lost_tick, take_whole(ticks_));
  }

  static std::uint64_t take_whole(double& amount) {
    return static_cast<std::uint64_t>(std::exchange(amount, std::fmod(amount, 1.0)));
  }

  void empty_nursery(MinorCause cause) {
    ++statistics_.minors[ordinal(cause)];
    emptied_at_ = now_;
    half_trigger_ = true;
    meter_.begin(Collection::minor, now_);
    meter_.count(Work::minor_collection, 1);
    if (sharing_.domains > 1) stop_domains(count_in_turns(cause));
    const Promotion promoted = heap_.collect_young(now_);
    end_collection();
    meter_.count(Work::resumption, 1);
    fills_.empty();
    if (std::exchange(marking_requested_, false)) start_marking(Collection::minor);
    statistics_.promoted += promoted.words;
    add_to_debt(promoted.words);
    charge(promoted.pressure, static_cast<double>(custom_blocks_ + 1));
    young_pressure_ = 0;
    custom_blocks_ = 0;
  }

  // major_collection_slice. It does the `ordered` work, or if that is zero what is owed. Debt and
  // credit outlast the cycle. Returns whether that ended.
  bool slice(Collection kind, std::int64_t ordered, bool compact = false) {
    ++statistics_.slices;
    const auto overhead = static_cast<double>(settings_.space_overhead);
    debt_ += rules_.pacing.work_owed(std::exchange(unpaced_, {}), heap_.size(), overhead);
    pay(heap_.take_lazy_work());
    const auto cycle = static_cast<std::int64_t>(work_of_cycle(heap_.size(), overhead));
    if (rules_.idles && debt_ > 2 * cycle) pay(debt_ - cycle);
    meter_.begin(kind, now_);
    meter_.count(Work::slice, 1);
    for (std::int64_t left = ordered > 0 ? ordered : debt_;
         left > 0 && !heap_.cycle_is_done() && !heap_.awaits_marking();) {
      const std::int64_t done = heap_.advance(std::min(left, chunk));
      left -= done;
      pay(done);
    }
    end_collection();
    if (heap_.awaits_marking()) idle();
    urgent_slice_ &= debt_ > 0;
    if (!heap_.cycle_is_done() || (kind == Collection::slice && awaits_other_domains()))
      return false;
    next_cycle(kind, compact);
    return true;
  }

  // Each domain has to run a slice in each of a cycle's last two phases.
  bool awaits_other_domains() {
    if (slices_waited_ >= std::min<std::uint64_t>(sharing_.domains - 1, 2)) return false;
    ++slices_waited_;
    urgent_slice_ = false;
    return true;
  }

  void pay(std::int64_t work) {
    debt_ -= work;
    cycle_work_ += work;
  }

  // What is owed counts as done, until the cycle has had its least amount of work.
  void idle() {
    if (cycle_work_ < least_cycle_work_) pay(std::min(debt_, least_cycle_work_ - cycle_work_));
    marking_requested_ = cycle_work_ >= least_cycle_work_;
  }

  void start_marking(Collection kind) {
    work_before_marking_ = cycle_work_;
    is_marking_ = true;
    meter_.begin(kind, now_);
    heap_.start_marking();
    end_collection();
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
    heap_.start_cycle();
    slices_waited_ = 0;
    cycle_work_ = 0;
    least_cycle_work_ = small_heap_limit;
    is_marking_ = false;
    if (!rules_.idles) start_marking(kind);
  }

  // caml_finish_major_cycle, and caml_reset_major_pacing.
  void finish_cycle(bool compact, bool is_last_of_three) {
    marking_requested_ = !is_marking_;
    empty_nursery(MinorCause::program);
    while (!slice(Collection::full, 10'000'000, compact)) {
    }
    if (rules_.has_ramps) debt_ = 0;
    const auto percent = static_cast<std::int64_t>(100 + settings_.space_overhead);
    least_cycle_work_ =
        std::max(is_last_of_three ? work_before_marking_ / 100 * percent : work_before_marking_,
                 small_heap_limit);
  }

  // Gc.set resizes only the caller's minor heap, and a new domain gets the start-up size.
  void change_setting(const Event& event) {
    live_.program_sets(event.name, event.amount);
    const Ocaml5Settings wanted(live_.values());
    const bool resized = wanted.minor_heap != settings_.minor_heap;
    if (resized) empty_nursery(MinorCause::program);
    settings_ = wanted;
    if (event.name == "s")
      fills_.resize(event.limit, wanted.minor_heap.real() / start_up_size_.real());
    if (!resized) return;
    heap_.nursery_resized();
    table_ = TableLimit(settings_.minor_heap);
  }

  void end_collection() {
    meter_.end({heap_.size(), heap_.size() - heap_.free_words(), 1 / sharing_.running});
  }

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
  bool ramps_up_ = false;
  Words suspended_;
  double young_pressure_ = 0;
  std::uint64_t custom_blocks_ = 0;

  // Where a cycle idles before it marks.
  bool is_marking_ = !rules_.idles;
  bool marking_requested_ = false;
  std::int64_t cycle_work_ = 0;
  std::int64_t least_cycle_work_ = small_heap_limit;
  std::int64_t work_before_marking_ = 0;  // in the last cycle that got so far

  Words start_up_size_ = settings_.minor_heap;
  DomainFills fills_;
  bool is_shared_ = false;
  Sharing sharing_;
  double turns_ = 0;
  double ticks_ = 0;
  std::uint64_t slices_waited_ = 0;
};

}  // namespace gcsim
