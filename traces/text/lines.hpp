// The lines of a text file, each of bounded length.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "traces/line_buffer.hpp"

namespace gcsim::text {

inline constexpr std::size_t max_line_size = 1 << 24;

// Its errors give the cause, and leave naming the file and line to the caller.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path);

  // Without its ending, and valid until the next call.
  std::optional<std::string_view> next();
  // Looks ahead from the start, and goes back there. A pipe's lines wait in memory meanwhile.
  bool any_line(const std::function<bool(std::string_view)>& matches);

  [[nodiscard]] std::uint64_t number() const { return number_; }

 private:
  std::optional<std::string_view> read();

  LineBuffer file_;
  std::deque<std::string> held_;
  std::string replayed_;
  std::uint64_t number_ = 0;
};

}  // namespace gcsim::text
