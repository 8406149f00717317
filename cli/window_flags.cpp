#include "cli/window_flags.hpp"

#include "analysis/sweep/request.hpp"

namespace gcsim::cli {
namespace {

// A plain number is seconds, as it is to sleep and timeout.
double window_seconds(const char* flag, const std::string& text) {
  constexpr double a_year = 365 * 86'400;
  const bool is_plain = text.find_first_not_of("0123456789.") == std::string::npos;
  const double seconds = parse_seconds(is_plain ? text + 's' : text);
  if (seconds > a_year) throw UsageError("{} must be at most a year", flag);
  return seconds;
}

}  // namespace

std::vector<Option> WindowFlags::with(std::vector<Option> options) {
  options.insert(options.end(),
                 {{"--after", &after_, "Leave out so much time at the start, such as 30s"},
                  {"--for", &length_, "Take only so much time from there"},
                  {"--load", &load_,
                   "A shell command that keeps a server busy. gcsim ends both after the window"}});
  return options;
}

std::optional<record::Window> WindowFlags::window(bool runs_again) const {
  if ((after_ + length_ + load_).empty()) return {};
  record::Window window{.load = load_};
  if (!after_.empty() && after_ != "0" && after_ != "0s")
    window.after_seconds = window_seconds("--after", after_);
  if (!length_.empty()) window.seconds = window_seconds("--for", length_);
  window.ends_command = !load_.empty() || (runs_again && window.seconds);
  return window;
}

}  // namespace gcsim::cli
