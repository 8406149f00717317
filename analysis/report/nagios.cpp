#include "analysis/report/nagios.hpp"

#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>

#include "analysis/results/format.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

// A threshold in the syntax of Nagios's plugin guidelines: [@][start:][end], with ~ for no start.
class NagiosRange {
 public:
  explicit NagiosRange(std::string_view given) {
    std::string_view rest = given;
    alerts_inside_ = rest.starts_with('@');
    if (alerts_inside_) rest.remove_prefix(1);
    text_ = alerts_inside_ ? "@" : "";
    const std::size_t colon = rest.find(':');
    if (colon != std::string_view::npos) {
      const std::string_view start = rest.substr(0, colon);
      start_ = start == "~" ? -infinity : start.empty() ? 0 : percentage(start, given);
      text_ += start == "~" ? "~:" : fmt::format("{}:", start_);
      rest.remove_prefix(colon + 1);
    }
    if (colon == std::string_view::npos || !rest.empty()) {
      end_ = percentage(rest, given);
      text_ += fmt::format("{}", end_);
    }
    if (start_ > end_) throw UsageError("the range '{}' ends before it starts", given);
  }

  [[nodiscard]] bool alerts(double percent) const {
    return (percent >= start_ && percent <= end_) == alerts_inside_;
  }
  // As performance data takes it: without units or exponents.
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  static double percentage(std::string_view text, std::string_view range) {
    const std::string_view digits = text.substr(0, text.size() - text.ends_with('%'));
    double percent = infinity;
    if (std::from_chars(digits.begin(), digits.end(), percent).ptr != digits.end() ||
        !(std::abs(percent) < 1e9)) {
      throw UsageError(
          "the threshold '{}' is not a percentage such as 20.5, or a range such as 0:20, 5:, ~:20 "
          "or @10:20",
          range);
    }
    return std::round(percent * 100) / 100;  // so that it prints without an exponent
  }

  double start_ = 0, end_ = infinity;
  bool alerts_inside_ = false;
  std::string text_;
};

}  // namespace

NagiosState nagios_state(const LiveStatus& figure, std::string_view warning_above,
                         std::string_view critical_above, std::optional<double> max_age_seconds) {
  const NagiosRange warning_range(warning_above), critical_range(critical_above);
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const double age = now.count() - figure.timestamp;
  const double max_age = max_age_seconds.value_or(3 * figure.interval_seconds + 5);
  if (!figure.running) throw Error("the program has ended");
  if (std::abs(age) > max_age)
    throw Error("the figure is stale: it is {:.0f} s {}", std::abs(age),
                age > 0 ? "old" : "in the future");

  const double percent = std::round(1000 * figure.overhead) / 10;
  const auto state = critical_range.alerts(percent)  ? NagiosState::critical
                     : warning_range.alerts(percent) ? NagiosState::warning
                                                     : NagiosState::ok;
  return {state, fmt::format("GC {0} - overhead {1:.1f}% | gc_overhead={1:.1f}%;{2};{3};0;100\n",
                             std::array{"OK", "WARNING", "CRITICAL"}[state], percent,
                             warning_range.text(), critical_range.text())};
}

NagiosState unknown_state(const std::string& cause) {
  std::string text = printable(cause);
  std::ranges::replace(text, '|', '/');  // it would begin the performance data
  return {NagiosState::unknown, fmt::format("GC UNKNOWN - {}\n", text)};
}

}  // namespace gcsim
