#include "traces/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "traces/error.hpp"

namespace gcsim {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  std::error_code unreadable;  // opening the file reports it better
  if (path_ == "-") {
    file_ = fdopen(dup(STDOUT_FILENO), "w");
  } else if (fs::exists(path_, unreadable) && !fs::is_regular_file(path_, unreadable)) {
    file_ = std::fopen(path_.c_str(), "we");
  } else {
    if (fs::is_symlink(path_, unreadable)) path_ = fs::weakly_canonical(path_);
    temporary_ = fmt::format("{}.{}.part", path_.string(), getpid());
    file_ = std::fopen(temporary_.c_str(), "we");
  }
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
  size_ += bytes.size();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw OutputError("cannot write {}: {}", path_.string(), std::strerror(errno));
}

// Opening and closing a pipe would end it for its reader.
void check_writable(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::is_fifo(path, unreadable)) const OutputFile trial(path);
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace gcsim
