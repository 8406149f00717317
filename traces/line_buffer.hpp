// Reads a file's lines, each of bounded length, so that no input can fill the memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string_view>

namespace gcsim {

// Its errors give the cause, and leave naming the file to the caller.
class LineBuffer {
 public:
  struct Line {
    std::string_view text;  // without the line feed, and valid until the next call
    bool cut;               // at the limit. Nothing more can be read
  };

  LineBuffer(const std::filesystem::path& path, std::size_t limit);

  std::optional<Line> next();

  [[nodiscard]] bool can_rewind() { return file_.tellg() != -1; }
  void rewind();

 private:
  std::ifstream file_;
  std::size_t limit_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(limit_ + 1);
};

}  // namespace gcsim
