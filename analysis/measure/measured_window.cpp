#include "analysis/measure/measured_window.hpp"

#include <cstring>

namespace gcsim {
namespace {

record::Sample change_between(const record::Sample& from, record::Sample to) {
  std::ranges::transform(to.flows, from.flows, to.flows.begin(), std::minus());
  return to;
}

}  // namespace

using record::Farewell, record::Flow, record::Sample;

MeasuredWindow::MeasuredWindow(const record::WindowTimes& times, const Farewell& farewell)
    : times_(times), farewell_(farewell) {}

bool MeasuredWindow::is_overdue() const {
  const record::Nanoseconds closes = times_.closes;
  if (closes == record::never) return false;
  return record::wall_time() - closes >
         std::clamp(closes - times_.opens, record::from_seconds(1), record::from_seconds(5));
}

std::optional<Sample> MeasuredWindow::add(const Sample& sample) {
  if (!times_.wanted) return sample;
  if (sample[Flow::wall_time] < times_.opens) return {};
  last_ = sample;
  is_closed_ = sample[Flow::wall_time] >= times_.closes;
  if (start_) return change_between(*start_, sample);
  start_ = sample;
  domains_at_start_.assign(farewell_.domains.begin(), farewell_.domains.end());
  for (const record::PhaseTotals& phase : farewell_.phases)
    phases_at_start_.push_back(phase.totals);
  return {};
}

// The guest may still be running.
std::unique_ptr<Farewell> MeasuredWindow::cut() const {
  if (!start_ || last_[Flow::wall_time] == (*start_)[Flow::wall_time]) return {};
  auto part = std::make_unique<Farewell>();
  std::memcpy(static_cast<void*>(part.get()), &farewell_, sizeof farewell_);
  part->totals = change_between(*start_, last_);
  for (std::size_t i = 0; i < part->domains.size(); ++i)
    part->domains[i] = change_between(domains_at_start_[i], part->domains[i]);
  for (std::size_t i = 0; i < part->phases.size(); ++i)
    part->phases[i].totals = change_between(phases_at_start_[i], part->phases[i].totals);
  return part;
}

Result::Window MeasuredWindow::extent() const {
  const record::Nanoseconds opened = start_.value()[Flow::wall_time];
  return {record::in_seconds(opened - times_.origin),
          record::in_seconds(last_[Flow::wall_time] - opened), false};
}

}  // namespace gcsim
