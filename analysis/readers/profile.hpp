// Adds up a profile's samples by function and by the runtime's activity.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "analysis/readers/reading.hpp"
#include "analysis/readers/runtime_symbols.hpp"

namespace gcsim::readers {

using Shares = std::map<std::string, double, std::less<>>;

// As many as a report shows.
Tally heaviest_first(const Shares& shares);

class SampleProfile {
 public:
  static constexpr std::size_t max_functions = 1'000'000;

  // Time in the function itself.
  void add(std::string_view symbol, double weight);
  // Time that a call stack shows to be the collector's, in whatever function.
  void add_gc(const RuntimeActivity& activity, double weight);

  [[nodiscard]] double listed() const { return listed_; }
  // `whole` is the weight of the run, which a table that was cut short does not add up to.
  [[nodiscard]] Reading summarise(double whole, Figure seconds) const;

 private:
  Shares symbols_;
  std::map<const RuntimeActivity*, double> gc_;
  double unnamed_ = 0;
  double listed_ = 0;
};

}  // namespace gcsim::readers
