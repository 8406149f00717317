#include "traces/file_identity.hpp"

#include <sys/stat.h>

namespace gcsim {

namespace fs = std::filesystem;

fs::path destination_of(fs::path path) {
  constexpr int most_links = 40;  // as in the kernel
  std::error_code unreadable;     // opening the file reports it better
  for (int links = 0; links < most_links && fs::is_symlink(path, unreadable); ++links)
    path = path.parent_path() / fs::read_symlink(path, unreadable);
  return path;
}

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) return {};
    return FileIdentity{status.st_dev, status.st_ino, {}};
  }
  // It will be an entry of its directory.
  const fs::path future = destination_of(path);
  if (path.empty() || stat((future.parent_path() / ".").c_str(), &status) != 0) return {};
  return FileIdentity{status.st_dev, status.st_ino, future.filename()};
}

}  // namespace gcsim
