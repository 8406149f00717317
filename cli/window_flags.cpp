#include "cli/window_flags.hpp"

#include "analysis/sweep/request.hpp"

namespace gcsim::cli {
namespace {

bool is_zero(const std::string& time) { return time == "0" || time == "0s"; }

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
  const auto add = [&](const char* name, std::string* value, const char* help) {
    options.push_back({name, value, help});
    options.back().may_be_empty = false;  // as an unset shell variable would make it
  };
  add("--after", &after_, "How long to wait before the window opens, such as 30s");
  add("--for", &length_, "Take only so much time from there");
  add("--load", &load_,
      "A shell command that keeps a server busy. gcsim ends both after the window");
  options.back().role = Role::script;
  return options;
}

std::optional<record::Window> WindowFlags::window() const {
  if ((after_ + length_ + load_).empty()) return {};
  record::Window window{.load = load_};
  if (!after_.empty() && !is_zero(after_)) window.after_seconds = window_seconds("--after", after_);
  if (is_zero(length_)) throw UsageError("--for must be more than 0");
  if (!length_.empty()) window.seconds = window_seconds("--for", length_);
  return window;
}

}  // namespace gcsim::cli
