// A file's lines, without what editors, terminals, mail and containers add to them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/readers/container_lines.hpp"
#include "traces/line_buffer.hpp"

namespace gcsim::readers {

// Its errors give the cause, and leave naming the file to the caller.
class CleanLines {
 public:
  static constexpr std::size_t max_size = 1 << 22;

  explicit CleanLines(const std::filesystem::path& path) : file_(path, max_size) {}

  // Trimmed, never blank, and valid until the next call.
  std::optional<std::string_view> next();
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] std::string_view source() const { return containers_.source(); }

 private:
  bool fill();
  bool read_line();
  std::string_view without_codes(std::string_view text);

  LineBuffer file_;
  ContainerLines containers_;
  std::string plain_;
  std::string_view raw_;     // a carriage return, as of a progress bar, also ends a line
  std::string_view unread_;  // unwrapped, it may again be several lines
  std::uint64_t number_ = 0;
};

}  // namespace gcsim::readers
