// Adds up a profile's samples by function and by the runtime's activity.
#pragma once

#include <cstdint>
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
  static constexpr std::string_view kernel = "[kernel.kallsyms]";  // as an object

  // Time in the function itself. `object` is its executable or library, if the file tells.
  void add(std::string_view symbol, double weight, std::string_view object = "");
  // Time that a call stack shows to be the collector's, in whatever function.
  void add_gc(const RuntimeActivity& activity, double weight);
  // Time in the function and all that it calls.
  void add_inclusive(std::string_view symbol, double weight);
  // Lines that look like rows and were not understood. They make the share a lower bound.
  void add_unread(std::uint64_t lines) { unread_ += lines; }

  [[nodiscard]] double listed() const { return listed_; }
  // `whole` is the weight of the run, which a table that was cut short does not add up to.
  [[nodiscard]] Reading summarise(double whole, Figure seconds) const;

 private:
  struct Split;
  [[nodiscard]] Split split(double whole) const;
  void count_callees(Split& shares, double whole) const;
  void warn_of_gaps(Reading& reading, const Split& shares) const;

  std::map<std::string, Shares, std::less<>> objects_;  // the symbols of each
  std::size_t functions_ = 0;
  std::map<const RuntimeActivity*, double> gc_;
  Tally::value_type widest_gc_call_;  // by inclusive time
  double in_callbacks_ = 0;           // inclusive
  double listed_ = 0;
  std::uint64_t unread_ = 0;
};

}  // namespace gcsim::readers
