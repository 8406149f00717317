// Takes in what one run prints, to tell whether another printed the same.
#pragma once

#include <array>
#include <cstdint>
#include <thread>

namespace gcsim::record {

class OutputDigest {
 public:
  // If it is shown, it goes to standard error.
  explicit OutputDigest(bool is_shown);
  OutputDigest(const OutputDigest&) = delete;
  OutputDigest& operator=(const OutputDigest&) = delete;
  ~OutputDigest() { finish(); }

  // For the run to write to.
  [[nodiscard]] int descriptor() const { return pipe_[1]; }
  // Once the run is over. Zero if it printed nothing.
  std::uint64_t finish();

 private:
  void read_all(const std::stop_token& stop, bool is_shown);

  std::array<int, 2> pipe_{};
  std::uint64_t digest_ = 0;
  std::jthread reader_;
};

}  // namespace gcsim::record
