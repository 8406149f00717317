// Takes in what one run prints, to tell whether another printed the same.
#pragma once

#include <array>
#include <cstdint>
#include <thread>

#include "traces/record/launch.hpp"

namespace gcsim::record {

class OutputDigest {
 public:
  // If it is shown, it goes to standard error. A line in which a runtime echoes its settings does
  // not count: a build tool passes those on from its children.
  OutputDigest(bool is_shown, GuestLibraries runtimes);

  struct Digests {
    std::uint64_t in_order = 0;
    std::uint64_t of_lines = 0;  // in whatever order, as several processes print them
  };
  OutputDigest(const OutputDigest&) = delete;
  OutputDigest& operator=(const OutputDigest&) = delete;
  ~OutputDigest() { finish(); }

  // For the run to write to.
  [[nodiscard]] int descriptor() const { return pipe_[1]; }
  // Once the run is over. Zeros if it printed nothing.
  Digests finish();

 private:
  void read_all(const std::stop_token& stop, bool is_shown);
  void add(std::string_view line);

  GuestLibraries runtimes_;
  std::array<int, 2> pipe_{};
  Digests digests_;
  std::jthread reader_;
};

}  // namespace gcsim::record
