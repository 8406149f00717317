// Turns what a replay counted into cycles or instructions.
#pragma once

#include <map>
#include <numeric>
#include <string>

#include "sim/machine/ledger.hpp"

namespace gcsim {

using WorkPrices = std::array<double, work_units.size()>;
using StallPrices = std::array<std::array<double, stall_kinds>, activities>;

template <class Amount>
struct Prices {
  WorkPrices work{};
  StallPrices stalls{};

  [[nodiscard]] std::array<Amount, activities> by_activity(const Ledger& ledger) const {
    std::array<Amount, activities> costs{};
    for (std::size_t i = 0; i < work.size(); ++i)
      costs[ordinal(work_units[i].activity)] +=
          Amount{work[i] * static_cast<double>(ledger.work[i])};
    for (std::size_t activity = 0; activity < activities; ++activity) {
      if (ledger.traffic[activity] == Traffic{}) continue;
      const auto events = stalls_of(ledger.traffic[activity]);
      costs[activity] +=
          Amount{std::inner_product(events.begin(), events.end(), stalls[activity].begin(), 0.0)};
    }
    return costs;
  }

  [[nodiscard]] Amount total(const Ledger& ledger) const {
    const auto costs = by_activity(ledger);
    return std::reduce(costs.begin(), costs.end());
  }
};

using PriceList = Prices<Cycles>;

// Cycles for each thing that TraceEnding::recorder counts.
using RecorderPrices = std::map<std::string, double>;

inline Cycles total(const RecorderPrices& prices, const std::map<std::string, double>& counts) {
  Cycles sum;
  for (const auto& [name, count] : counts) {
    if (prices.contains(name)) sum += Cycles{prices.at(name) * count};
  }
  return sum;
}

}  // namespace gcsim
