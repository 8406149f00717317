#include "sim/phases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "traces/error.hpp"

namespace gcsim {

using record::Flow;

std::size_t checked_slices(std::uint64_t count) {
  if (count > max_slices) throw UsageError("--slices must be at most {}", max_slices);
  return count;
}

std::string slice_name(std::size_t index, std::size_t count) {
  return fmt::format("slice {} of {}", index + 1, count);
}

PhaseSplitter::PhaseSplitter(Collector& collector, Bookkeeper& meter, const TraceSummary& trace,
                             std::size_t slices, bool& counts)
    : collector_(collector), meter_(meter), trace_(trace), slices_(slices), counts_(counts) {
  for (std::size_t i = 0; i < slices; ++i) phases_.push_back({slice_name(i, slices)});
  if (slices == 0) phases_.push_back({outside_phases});
}

void PhaseSplitter::epoch(const Epoch& epoch) {
  collector_.epoch(epoch);
  if (!counts_) {
    for (const Object& object : epoch.objects) opening_heap_ += object.size;
    return;
  }
  if (++epochs_ % 64 == 0) take_sample();  // for the heap's size
  const bool awaits_middle = trace_.ending.window && !resident_halfway_;
  if (open_.back() + 1 >= slices_ && !awaits_middle) return;
  const Statistics so_far = statistics();
  const double done = to_bytes(so_far.allocated).real() / std::max(trace_.allocated().real(), 1.0);
  if (awaits_middle && done >= 0.5) resident_halfway_ = so_far.peak_resident;
  if (slices_ == 0) return;
  const auto slice =
      std::min(static_cast<std::size_t>(done * static_cast<double>(slices_)), slices_ - 1);
  if (slice == open_.back()) return;
  close_stretch();
  open_.back() = slice;
}

void PhaseSplitter::event(const Event& event) {
  collector_.event(event);
  if (event.kind == trace_.end_of_prelude() && !counts_) return end_prelude();
  const bool begins = event.kind == EventKind::phase_begin;
  if (slices_ > 0 || (!begins && event.kind != EventKind::phase_end)) return;
  mutator_time_ = std::max(mutator_time_, static_cast<std::int64_t>(event.amount));
  close_stretch();
  if (begins) {
    open_.push_back(find(record::phase_name(event.name)));
  } else if (open_.size() > 1) {
    open_.pop_back();
  }
}

void PhaseSplitter::end_prelude() {
  counts_ = true;
  prelude_ = collector_.statistics();
  meter_.take();
}

Statistics PhaseSplitter::statistics() const {
  Statistics it = collector_.statistics();
  it.leave_out(prelude_);
  it.still_grows = resident_halfway_ && is_still_growing(*resident_halfway_, it.peak_resident);
  return it;
}

std::vector<PhaseOutcome> PhaseSplitter::finish() {
  collector_.settle();
  if (mutator_time_ > 0) {
    mutator_time_ = std::max(
        mutator_time_,
        static_cast<std::int64_t>(1e9 * std::min(trace_.ending.mutator_seconds.value_or(0), 1e9)));
  }
  close_stretch();
  return std::move(phases_);
}

void PhaseSplitter::take_sample() {
  const Statistics statistics = this->statistics();
  record::Sample now{{}, statistics.heap.count, statistics.peak_heap.count};
  now[Flow::cpu_time] = mutator_time_;
  now[Flow::young_words] = statistics.allocated.count;  // a row does not tell the two apart
  now[Flow::promoted_words] = statistics.promoted.count;
  now[Flow::minor_collections] = statistics.minor_collections();
  now[Flow::major_collections] = statistics.major_collections();
  now[Flow::compactions] = statistics.compactions;
  phases_[open_.back()].totals.add(std::exchange(last_, now), now);
}

void PhaseSplitter::close_stretch() {
  take_sample();
  phases_[open_.back()].accounts += meter_.take();
}

std::size_t PhaseSplitter::find(std::string_view name) {
  const auto found =
      std::ranges::find(phases_.begin() + 1, phases_.end(), name, &PhaseOutcome::name);
  if (found != phases_.end()) return found - phases_.begin();
  if (phases_.size() == record::max_phases) return open_.back();
  phases_.push_back({std::string(name)});
  return phases_.size() - 1;
}

}  // namespace gcsim
