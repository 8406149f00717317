// A file that appears under its name only once it is whole, with the permissions of the file that
// it replaces.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

namespace gcsim {

class OutputFile {
 public:
  // A device or a pipe cannot be replaced, and is written in place. "-" is standard output.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();  // discards what was not committed

  void write(std::string_view bytes);
  void commit();

  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
  std::uint64_t size_ = 0;
};

// Better to find out before a long run than after it.
void check_writable(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gcsim
