// Results go to stdout. Everything else goes to stderr.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "traces/reader.hpp"

namespace gcsim::cli {

// Throws if stdout cannot take it.
void print(std::string_view text);
// One line, whatever the message holds.
void say(std::string_view message) noexcept;
void warn(const Warnings& warnings);

// Drawn only on a terminal, and wiped when it goes out of scope.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  Progress callback() {
    return [this](double done) { show(done); };
  }

 private:
  void show(double done);

  std::string label_;
  bool on_terminal_;
  std::chrono::steady_clock::time_point drawn_;
};

}  // namespace gcsim::cli
