// A file's lines, without what editors, terminals and mail add to them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace gcsim::readers {

// Its errors give the cause, and leave naming the file to the caller.
class CleanLines {
 public:
  static constexpr std::size_t max_size = 1 << 22;

  explicit CleanLines(const std::filesystem::path& path);

  // Trimmed, never blank, and valid until the next call.
  std::optional<std::string_view> next();
  [[nodiscard]] std::uint64_t number() const { return number_; }

 private:
  bool fill();

  std::ifstream file_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(max_size + 1);
  std::string plain_;
  std::string_view unread_;  // a carriage return, as of a progress bar, also ends a line
  std::uint64_t number_ = 0;
};

}  // namespace gcsim::readers
