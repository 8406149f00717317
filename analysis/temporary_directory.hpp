// A folder that is removed when its owner ends, even by a signal.
#pragma once

#include <sys/types.h>

#include <filesystem>

namespace gcsim {

class TemporaryDirectory {
 public:
  // It forks, so no other thread may be running yet.
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
  pid_t remover_;  // a process that waits for the pipe to close
  int pipe_;
};

}  // namespace gcsim
