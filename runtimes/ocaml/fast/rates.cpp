#include "runtimes/ocaml/fast/rates.hpp"

#include <cmath>

namespace gcsim {
namespace {

// The unit that an activity's cost follows.
Work driver_of(Activity activity) {
  switch (activity) {
    case Activity::roots:
    case Activity::waiting: return Work::minor_collection;
    case Activity::marking:
    case Activity::page_table:
    case Activity::weak: return Work::marked_word;
    case Activity::sweeping: return Work::swept_word;
    case Activity::compaction: return Work::compacted_word;
    default: return Work::promoted_word;
  }
}

bool counted_by_summary(Work work) {
  const Activity activity = work_units[ordinal(work)].activity;
  return work == driver_of(activity) || work == Work::slice || work == Work::added_page ||
         work == Work::resumption || activity == Activity::paging ||
         activity == Activity::compaction;
}

// The size at which the nursery's own misses of each kind set in. Zero if they always do.
std::array<Bytes, stall_kinds> capacities(const MemoryGeometry& geometry) {
  const auto& [l1, l2, l3] = geometry.caches;
  return {Bytes{}, l2.size, l3.size, l2.size, l3.size, page_size * geometry.tlb_entries,
          l2.size, l3.size};
}

// A scale on which costs run straight from one sample to the next: mostly a step where the nursery
// fills `capacity`, which other data shares, and otherwise the logarithm of its size.
double position(Words nursery, Bytes capacity) {
  const double slope = 0.03 * std::log2(nursery.real());
  if (capacity == Bytes{}) return slope;
  return slope + std::clamp((to_bytes(nursery).real() / capacity.real() - 0.5) / 0.55, 0.0, 1.0);
}

std::vector<double> weights(std::span<const Outcome> samples, Words nursery, Bytes capacity) {
  std::vector<double> all(samples.size());
  const std::size_t above =
      std::ranges::upper_bound(samples, nursery, {}, nursery_of) - samples.begin();
  if (above == 0 || above == samples.size()) {
    (above == 0 ? all.front() : all.back()) = 1;
    return all;
  }
  const double low = position(nursery_of(samples[above - 1]), capacity);
  all[above] =
      (position(nursery, capacity) - low) / (position(nursery_of(samples[above]), capacity) - low);
  all[above - 1] = 1 - all[above];
  return all;
}

// Turns weights of samples into weights of their totals, which give a rate. A sample that did
// little of an activity says little about it, and leaves it to the others.
std::vector<double> per_unit(std::vector<double> weights, std::span<const Ledger> ledgers,
                             Work driver) {
  const auto done = [&](const Ledger& ledger) {
    return static_cast<double>(ledger.work[ordinal(driver)]);
  };
  const double little = 1 + 0.01 * done(std::ranges::max(ledgers, {}, done));
  double sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = (weights[i] + 1e-3) / (done(ledgers[i]) + little);
    sum += weights[i] * done(ledgers[i]);
  }
  for (double& weight : weights) weight = sum > 0 ? weight / sum : 0;
  return weights;
}

template <class Entry>
double blend(const std::vector<double>& weights, std::span<const Ledger> ledgers, Entry entry) {
  double sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i)
    sum += weights[i] * static_cast<double>(entry(ledgers[i]));
  return sum;
}

}  // namespace

Rates::Rates(std::span<const Outcome> samples, Words nursery, const MemoryGeometry& geometry) {
  std::vector<Ledger> collectors;
  std::vector<Ledger> mutators;
  for (const Outcome& sample : samples) {
    collectors.push_back(sample.accounts.collector());
    mutators.push_back(sample.accounts.mutator);
  }
  const std::vector<double> smooth = weights(samples, nursery, Bytes{});
  for (std::size_t unit = 0; unit < work_units.size(); ++unit) {
    const auto entry = [&](const Ledger& ledger) { return ledger.work[unit]; };
    collector_.work[unit] = blend(
        per_unit(smooth, collectors, driver_of(work_units[unit].activity)), collectors, entry);
    mutator_.work[unit] = blend(smooth, mutators, entry);
  }
  const double dead = collector_.work[ordinal(Work::swept_dead_block)];
  texture_.runs_per_dead_block = dead > 0 ? collector_.work[ordinal(Work::freed_run)] / dead : 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Texture& sampled = samples[i].statistics.texture;
    texture_.pool_words_per_word += smooth[i] * std::clamp(sampled.pool_words_per_word, 1.0, 2.0);
    texture_.released_share += smooth[i] * sampled.released_share;
  }

  for (std::size_t kind = 0; kind < stall_kinds; ++kind) {
    const std::vector<double> stepped = weights(samples, nursery, capacities(geometry)[kind]);
    for (std::size_t activity = 0; activity < activities; ++activity) {
      const auto entry = [&](const Ledger& ledger) {
        return stalls_of(ledger.traffic[activity])[kind];
      };
      const Work driver = driver_of(static_cast<Activity>(activity));
      collector_.stalls[activity][kind] =
          blend(per_unit(stepped, collectors, driver), collectors, entry);
      mutator_.stalls[activity][kind] = blend(stepped, mutators, entry);
    }
  }
  // A compactor chases the pointers that a marker does.
  if (std::ranges::none_of(samples,
                           [](const Outcome& it) { return it.statistics.compactions > 0; })) {
    collector_.stalls[ordinal(Activity::compaction)] =
        collector_.stalls[ordinal(Activity::marking)];
  }
}

template <class Factor>
Ledger Rates::expand(const Amounts& amounts, const WorkCounts& counted, Factor factor) {
  const auto scaled = [&](double amount, Activity activity) {
    return static_cast<std::uint64_t>(std::llround(amount * factor(activity)));
  };
  Ledger ledger;
  for (std::size_t unit = 0; unit < work_units.size(); ++unit) {
    ledger.work[unit] = counted_by_summary(static_cast<Work>(unit))
                            ? counted[unit]
                            : scaled(amounts.work[unit], work_units[unit].activity);
  }
  for (std::size_t activity = 0; activity < activities; ++activity) {
    std::array<std::uint64_t, stall_kinds> stalls{};
    std::ranges::transform(amounts.stalls[activity], stalls.begin(), [&](double amount) {
      return scaled(amount, static_cast<Activity>(activity));
    });
    ledger.traffic[activity] = traffic_of(stalls);
  }
  return ledger;
}

Ledger Rates::collector(const WorkCounts& counted) const {
  return expand(collector_, counted, [&](Activity activity) {
    return static_cast<double>(counted[ordinal(driver_of(activity))]);
  });
}

Ledger Rates::mutator(const WorkCounts& counted) const {
  return expand(mutator_, counted, [](Activity) { return 1.0; });
}

WorkPrices Rates::seconds_per_unit(const std::function<double(const Ledger&)>& seconds) const {
  constexpr std::uint64_t many = 1'000'000;  // so that rounding does not matter
  WorkPrices prices{};
  for (std::size_t unit = 0; unit < work_units.size(); ++unit) {
    if (!counted_by_summary(static_cast<Work>(unit))) continue;
    WorkCounts counted{};
    counted[unit] = many;
    prices[unit] = seconds(collector(counted)) / many;
  }
  return prices;
}

}  // namespace gcsim
