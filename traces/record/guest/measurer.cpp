#include "traces/record/guest/measurer.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "traces/record/guest/memory_use.hpp"

namespace gcsim::record {
namespace {

// Nothing allocated for longer than this is the program at work all the same.
constexpr Nanoseconds longest_gap = 20'000;
// A sample costs a system call.
constexpr Nanoseconds between_samples = 10'000'000;

}  // namespace

Measurer::Measurer(Guest& guest, void (*count)(Sample&))
    : guest_(guest), count_(count), counters_(guest.session().counters) {
  farewell_.phase_count = 1;
  farewell_.counter_error = ECANCELED;  // until they are read at the exit
  if (guest.channel().is_fork) count_(inherited_);
}

void Measurer::enter(std::uint64_t domain, Collection collection, std::uint64_t allocated) {
  Timer& timer = timers_[domain];
  if (!timer.open.empty()) flush(domain, timer);
  // OCaml 5 finishes a cycle at once by running slices.
  const bool within_full = !timer.open.empty() && timer.open.back() == Collection::full;
  timer.open.push_back(collection == Collection::slice && within_full ? Collection::full
                                                                      : collection);
  farewell_.timed_minor_collections += collection == Collection::minor && domain == 0;
  start(timer, timer.open.size() == 1, allocated != std::exchange(timer.allocated, allocated));
}

void Measurer::enter_barrier(std::uint64_t domain, std::uint64_t allocated) {
  const std::int64_t timed = farewell_.timed_minor_collections;
  enter(domain, Collection::minor, allocated);
  farewell_.timed_minor_collections = timed;
}

void Measurer::leave(std::uint64_t domain) {
  Timer& timer = timers_[domain];
  if (timer.open.empty()) return;
  flush(domain, timer);
  timer.open.pop_back();
  if (!timer.open.empty()) return start(timer, false, false);
  if (domain == 0 && !guest_.offer(Message::stretch, timer.pause)) farewell_.lost_stretches = true;
  set_clock();
  if (domain > 0 && timer.ended >= timer.next_cpu_reading) {
    timer.next_cpu_reading = timer.ended + between_samples;
    charge_thread(domain);
  }
  if (timer.ended < next_sample_) return;
  next_sample_ = timer.ended + between_samples;
  take_sample();
  guest_.offer(Message::sample, totals_);
}

void Measurer::start(Timer& timer, bool begins_pause, bool program_ran) {
  at_start_ = counters_.read();
  timer.stopwatch.start();
  const Nanoseconds gap = timer.stopwatch.started() - timer.ended;
  if (begins_pause)
    timer.pause = {timer.open.back(), program_ran || gap > longest_gap ? gap : 0, 0};
  thread_local std::pair<const Measurer*, pid_t> thread;  // a fork has another of both
  if (thread.first != this) thread = {this, gettid()};
  timer.thread = thread.second;
  set_clock();
}

void Measurer::set_clock() {
  guest_.channel().collector_clock.set(totals_.gc_time(), [&](CollectorClock::State& state) {
    for (const auto& [domain, timer] : timers_) {
      if (!timer.open.empty()) state.add({timer.thread, timer.stopwatch.cpu_time_at_start()});
    }
  });
}

void Measurer::flush(std::uint64_t domain, Timer& timer) {
  const Nanoseconds time = timer.stopwatch.stop();
  timer.ended = timer.stopwatch.stopped();
  const CounterValues now = counters_.read();
  for (std::size_t i = 0; i < counter_count; ++i)
    farewell_.collector_counters[i] += now[i] - at_start_[i];
  totals_[time_in(timer.open.back())] += time;
  farewell_.of_domain(domain)[time_in(timer.open.back())] += time;
  // A domain that waits for another may sleep, and is paused all the same.
  timer.pause.nanoseconds += timers_.size() > 1 ? timer.ended - timer.stopwatch.started() : time;
}

// A domain may have several threads. The main domain's time is what the others leave.
void Measurer::charge_thread(std::uint64_t domain) {
  thread_local Nanoseconds charged = 0;
  const Nanoseconds now = thread_cpu_time();
  farewell_.of_domain(domain)[Flow::cpu_time] += now - std::exchange(charged, now);
}

void Measurer::domain_ends(std::uint64_t domain) {
  timers_.erase(domain);
  charge_thread(domain);
}

void Measurer::take_sample() {
  count_(totals_);
  std::ranges::transform(totals_.flows, inherited_.flows, totals_.flows.begin(), std::minus());
  totals_[Flow::cpu_time] = process_cpu_time();
  totals_[Flow::wall_time] = wall_time();
  farewell_.phases[open_phases_.back()].totals.add(std::exchange(at_last_sample_, totals_),
                                                   totals_);
  farewell_.totals = totals_;  // at once, in case it is killed
}

std::size_t Measurer::find_phase(std::string_view name) {
  for (std::size_t i = 1; i < farewell_.phase_count; ++i) {
    if (farewell_.phases[i].name.view() == name) return i;
  }
  if (farewell_.phase_count == farewell_.phases.size()) return open_phases_.back();
  farewell_.phases[farewell_.phase_count].name.assign(name);
  return farewell_.phase_count++;
}

void Measurer::phase_marked(const char* name) {
  take_sample();
  if (name != nullptr) {
    open_phases_.push_back(find_phase(phase_name(name)));
  } else if (open_phases_.size() > 1) {
    open_phases_.pop_back();
  }
}

void Measurer::program_exits() {
  farewell_.counters = counters_.read();
  farewell_.counter_error = counters_.error();
  take_sample();
  report_memory(farewell_);
  farewell_.reason = Farewell::Reason::exit;
}

}  // namespace gcsim::record
