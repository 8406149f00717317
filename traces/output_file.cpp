#include "traces/output_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "traces/error.hpp"
#include "traces/file_identity.hpp"

namespace gcsim {

namespace fs = std::filesystem;

namespace {

// Under an access list, the mode's group bits are only its mask.
void copy_access_list(const fs::path& from, int to) {
  const char* name = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(from.c_str(), name, list.data(), list.size());
  size > 0 ? fsetxattr(to, name, list.data(), size, 0) : fremovexattr(to, name);
}

// At no moment can anyone read `temporary` who cannot read the file that it will replace.
std::FILE* create_like(const fs::path& replaced, const fs::path& temporary) {
  struct stat old {};
  const bool replaces = stat(replaced.c_str(), &old) == 0;
  const int file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                        replaces ? 0600 : 0666);
  if (file < 0) return nullptr;
  if (replaces) {
    const bool same_group =
        fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, -1, old.st_gid) == 0;
    copy_access_list(replaced, file);
    fchmod(file, old.st_mode & (same_group ? 0777 : 0707));
  }
  return fdopen(file, "w");
}

// Such a file was opened by the shell, perhaps for appending.
std::optional<int> standard_stream(const fs::path& path) {
  if (path == "-") return STDOUT_FILENO;
  const std::optional<FileIdentity> file = identity_of(path);
  if (file && file == identity_of("/dev/stdout")) return STDOUT_FILENO;
  if (file && file == identity_of("/dev/stderr")) return STDERR_FILENO;
  return {};
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (const std::optional<int> stream = standard_stream(path_)) {
    file_ = fdopen(dup(*stream), "w");
  } else if (is_written_in_place(path_)) {
    file_ = std::fopen(path_.c_str(), "we");
  } else {
    path_ = destination_of(path_);
    temporary_ = fmt::format("{}.{}.part", path_.string(), getpid());
    file_ = create_like(path_, temporary_);
  }
  if (file_ == nullptr) fail();
}

OutputFile::OutputFile() : path_(fs::temp_directory_path()) {
  std::string name = path_ / "gcsim-XXXXXX";
  file_ = fdopen(mkostemp(name.data(), O_CLOEXEC), "w");
  if (file_ == nullptr) fail();
  unlink(name.c_str());
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
  size_ += bytes.size();
}

void OutputFile::copy(const FilePart& part) {
  std::ifstream source(part.path, std::ios::binary);
  source.seekg(static_cast<std::streamoff>(part.offset));
  std::string block;
  for (std::uint64_t left = part.size ? *part.size : fs::file_size(part.path); left > 0;
       left -= block.size()) {
    block.resize(std::min<std::uint64_t>(left, 1 << 20));
    if (!source.read(block.data(), std::ssize(block)))
      throw Error("cannot read {}", part.path.string());
    write(block);
  }
}

FilePart OutputFile::so_far() {
  if (std::fflush(file_) != 0) fail();
  if (!readable_.holder) {
    std::FILE* kept = fdopen(fcntl(fileno(file_), F_DUPFD_CLOEXEC, 0), "w");
    if (kept == nullptr) fail();
    readable_ = {.path = fmt::format("/proc/self/fd/{}", fileno(kept)),
                 .holder = std::shared_ptr<std::FILE>(kept, std::fclose)};
  }
  readable_.size = size_;
  return readable_;
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw OutputError("cannot write {}: {}", path_.string(), std::strerror(errno));
}

bool is_written_in_place(const fs::path& path) {
  std::error_code unreadable;  // opening the file reports it better
  return standard_stream(path) ||
         (fs::exists(path, unreadable) && !fs::is_regular_file(path, unreadable));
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
