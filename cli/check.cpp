#include <charconv>
#include <chrono>
#include <cmath>

#include "analysis/format.hpp"
#include "analysis/live/figure.hpp"
#include "analysis/sweep/request.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "traces/error.hpp"

namespace gcsim::cli {
namespace {

// A Nagios plugin: one line on stdout, and the state as the exit status.
class Check final : public Command {
 public:
  Description describe() override {
    return {"check",
            "Judge the latest figure of measure --live, as a Nagios plugin",
            "gcsim check server.prom --warning 20 --critical 40",
            {{"file", &file_, "What --prometheus or --jsonl writes", Role::input, required},
             {"-w,--warning", &warning_, "Warn above this GC overhead, in percent (default: 20)"},
             {"-c,--critical", &critical_, "Critical above this (default: 40)"},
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

  static double threshold(std::string_view text) {
    const std::string_view digits = text.substr(0, text.size() - text.ends_with('%'));
    double percent = -1;
    if (std::from_chars(digits.begin(), digits.end(), percent).ptr != digits.end() ||
        !(percent >= 0 && percent <= 100)) {
      throw UsageError("the threshold '{}' is not a percentage from 0 to 100, with a decimal point",
                       text);
    }
    return std::round(percent * 100) / 100;  // so that it prints without an exponent
  }

  [[nodiscard]] int judge() const {
    const double warn_above = threshold(warning_);
    const double critical_above = threshold(critical_);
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
    const State state = percent > critical_above ? critical : percent > warn_above ? warning : ok;
    print(fmt::format("GC {0} - overhead {1:.1f}% | gc_overhead={1:.1f}%;{2};{3};0;100\n",
                      std::array{"OK", "WARNING", "CRITICAL"}[state], percent, warn_above,
                      critical_above));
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
