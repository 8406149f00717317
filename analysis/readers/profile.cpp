#include "analysis/readers/profile.hpp"

#include <algorithm>

#include "analysis/demangle.hpp"
#include "analysis/format.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

constexpr std::size_t functions_shown = 15;
constexpr double rounding_of_rows = 0.01;  // a complete table may be this far short of 100%
constexpr double minor_share = 0.15;       // halving a GC this small gains little more than noise

// `unknown` is the share that may or may not be the collector's.
std::string verdict_on(const Reading& reading, double gc, double unknown) {
  Tally::value_type rival;
  for (const Tally* rows : {&reading.runtime_activities, &reading.functions}) {
    if (!rows->empty() && rows->front().second > rival.second) rival = rows->front();
  }
  const std::string share = (reading.lower_bound ? "at least " : "") + format_share(gc);
  if (rival.second > 2 * (gc + unknown)) {
    return fmt::format("The GC is not the problem: it takes {}, and {} takes {}.", share,
                       rival.first, format_share(rival.second));
  }
  if (gc + unknown < minor_share) {
    return fmt::format("The GC is not the problem: it takes {}.", share);
  }
  if (gc < minor_share) {
    return fmt::format("The GC takes {}, and {} of the profile is unknown.", share,
                       format_share(unknown));
  }
  return fmt::format("The GC takes {}; its largest {}part is {}.", share,
                     reading.lower_bound ? "known " : "", reading.gc_activities.front().first);
}

void set_profile_times(Reading& reading, double gc, Figure seconds) {
  auto& time = reading.result.time;
  time.gc_share = gc;
  if (!seconds) return;
  time.gc_seconds = gc * *seconds;
  if (!reading.lower_bound) time.mutator_seconds = (1 - gc) * *seconds;
  for (const auto& [name, share] : reading.gc_activities) {
    reading.result.activity_seconds.emplace_back(name, share * *seconds);
  }
}

}  // namespace

Tally heaviest_first(const Shares& shares) {
  Tally rows(shares.begin(), shares.end());
  std::erase_if(rows, [](const auto& row) { return row.second == 0; });
  std::ranges::stable_sort(rows, std::greater(), &Tally::value_type::second);
  rows.resize(std::min(rows.size(), functions_shown));
  return rows;
}

void SampleProfile::add(std::string_view symbol, double weight) {
  listed_ += weight;
  if (is_unnamed(symbol)) {
    unnamed_ += weight;
    return;
  }
  symbols_[std::string(symbol)] += weight;
  if (symbols_.size() > max_functions) throw Error("it has more than {} functions", max_functions);
}

void SampleProfile::add_gc(const RuntimeActivity& activity, double weight) {
  listed_ += weight;
  gc_[&activity] += weight;
}

Reading SampleProfile::summarise(double whole, Figure seconds) const {
  if (listed_ == 0) throw Error("the profile has no samples: the run was too short");
  Shares gc_shares, runtime_shares, function_shares;
  for (const auto& [activity, weight] : gc_)
    gc_shares[std::string(activity->name)] = weight / whole;
  bool is_ocaml = false;
  for (const auto& [symbol, weight] : symbols_) {
    const std::string_view bare = bare_symbol(symbol);
    const RuntimeActivity* activity = activity_of(bare);
    if (activity != nullptr) {
      (activity->is_gc ? gc_shares : runtime_shares)[std::string(activity->name)] += weight / whole;
      if (activity->is_gc) continue;
    }
    const std::string name = demangle(bare);
    is_ocaml |= name != bare || bare.starts_with("caml_");
    function_shares[name] += weight / whole;
  }

  Reading reading;
  reading.gc_activities = heaviest_first(gc_shares);
  reading.functions = heaviest_first(function_shares);
  reading.result.time.total_seconds = seconds;
  reading.details = {{"listed_share", listed_ / whole}, {"unnamed_share", unnamed_ / whole}};
  if (!is_ocaml && gc_shares.empty()) {
    reading.warn("no function is OCaml's, so the GC's share is unknown");
    return reading;
  }
  reading.runtime_activities = heaviest_first(runtime_shares);

  const double unlisted = std::max(0.0, 1 - listed_ / whole);
  if (unlisted > rounding_of_rows) {
    reading.lower_bound = true;
    reading.warn(
        fmt::format("the rows cover only {} of the time, so the GC's share is a lower bound",
                    format_share(1 - unlisted)));
  }
  if (unnamed_ > 0) {
    reading.lower_bound = true;
    reading.warn(fmt::format(
        "{} of the time is at bare addresses, so the GC's share is a lower bound: a stripped "
        "binary does not name mark_slice or sweep_slice",
        format_share(unnamed_ / whole)));
  }
  double gc = 0;
  for (const auto& [name, share] : gc_shares) gc = std::min(1.0, gc + share);
  set_profile_times(reading, gc, seconds);
  reading.verdict = verdict_on(reading, gc, unlisted + unnamed_ / whole);
  return reading;
}

}  // namespace gcsim::readers
