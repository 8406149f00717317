// A file that appears under its name only once it is whole, with the permissions of the file that
// it replaces.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

namespace gcsim {

struct FilePart {
  std::filesystem::path path;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> size{};   // absent for all of the file
  std::shared_ptr<const void> holder{};  // of a file that has no name but its descriptor
};

class OutputFile {
 public:
  // A device or a pipe cannot be replaced, and is written in place. "-" is standard output.
  explicit OutputFile(std::filesystem::path path);
  // One without a name, in the temporary folder.
  OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();  // discards what was not committed

  void write(std::string_view bytes);
  void copy(const FilePart& part);
  void commit();
  // It can be read while more is written, and afterwards. Not for one that is written in place.
  FilePart so_far();

  // For another process to write to.
  [[nodiscard]] int descriptor() const { return fileno(file_); }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
  std::uint64_t size_ = 0;
  FilePart readable_;
};

bool is_written_in_place(const std::filesystem::path& path);
// Better to find out before a long run than after it.
void check_writable(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gcsim
