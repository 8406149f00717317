#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>

#include "analysis/live/figure.hpp"
#include "analysis/report/format.hpp"
#include "analysis/sweep/request.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "traces/error.hpp"

namespace gcsim::cli {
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

// A Nagios plugin: one line on stdout, and the state as the exit status.
class Check final : public Command {
 public:
  Description describe() override {
    return {"check",
            "Judge the latest figure of measure --live, as a Nagios plugin",
            "gcsim check server.prom --warning 20 --critical 40",
            {{"file", &file_, "What --prometheus or --jsonl writes", Role::input, required},
             {"-w,--warning", &warning_,
              "Warn above this GC overhead in percent, or by a Nagios range such as 5:20 (default: "
              "20)"},
             {"-c,--critical", &critical_, "The same for critical (default: 40)"},
             {"--max-age", &max_age_,
              "An older figure is unknown, as in 60s (default: three intervals, and 5s)"}}};
  }

  int run() override {
    try {
      return judge();
    } catch (const Error& error) {
      return misused(error.what());
    }
  }

  // Status 2 would mean critical.
  int misused(const std::string& cause) override {
    std::string text = printable(cause);
    std::ranges::replace(text, '|', '/');  // it would begin the performance data
    print(fmt::format("GC UNKNOWN - {}\n", text));
    return unknown;
  }

 private:
  enum State : int { ok, warning, critical, unknown };

  [[nodiscard]] int judge() const {
    const NagiosRange warning_range(warning_), critical_range(critical_);
    const LiveStatus status = read_live_status(file_);
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    const double age = now.count() - status.timestamp;
    const double max_age =
        max_age_.empty() ? 3 * status.interval_seconds + 5 : parse_seconds(max_age_);
    if (!status.running) throw Error("the program has ended");
    if (std::abs(age) > max_age)
      throw Error("the figure is stale: it is {:.0f} s {}", std::abs(age),
                  age > 0 ? "old" : "in the future");

    const double percent = std::round(1000 * status.overhead) / 10;
    const State state = critical_range.alerts(percent)  ? critical
                        : warning_range.alerts(percent) ? warning
                                                        : ok;
    print(fmt::format("GC {0} - overhead {1:.1f}% | gc_overhead={1:.1f}%;{2};{3};0;100\n",
                      std::array{"OK", "WARNING", "CRITICAL"}[state], percent, warning_range.text(),
                      critical_range.text()));
    return state;
  }

  std::string file_;
  std::string warning_ = "20";
  std::string critical_ = "40";
  std::string max_age_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace gcsim::cli
