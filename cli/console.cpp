#include "cli/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "traces/error.hpp"

namespace gcsim::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw OutputError("cannot write to standard output: {}", std::strerror(errno));
  }
}

void say(std::string_view message) noexcept {
  std::string line = "gcsim: " + std::string(message);
  std::ranges::replace_if(
      line, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  std::fprintf(stderr, "%s\n", line.c_str());
}

void warn(const Warnings& warnings) {
  for (const Warning& it : warnings) say("warning: " + it.text);
}

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double done) {
  constexpr int width = 30;
  const auto now = std::chrono::steady_clock::now();
  if (!on_terminal_ || now - drawn_ < std::chrono::milliseconds(100)) return;
  drawn_ = now;
  const std::string bar(static_cast<std::size_t>(std::clamp(done, 0.0, 1.0) * width), '#');
  std::fprintf(stderr, "\r%s [%-*s] %3.0f%%", label_.c_str(), width, bar.c_str(), 100 * done);
}

}  // namespace gcsim::cli
