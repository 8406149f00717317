#include "analysis/temporary_directory.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "traces/error.hpp"

namespace gcsim {

TemporaryDirectory::TemporaryDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "gcsim-XXXXXX";
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0 || mkdtemp(name.data()) == nullptr)
    throw Error("cannot create {}: {}", name, std::strerror(errno));
  path_ = name;
  remover_ = fork();
  if (remover_ < 0) throw Error("cannot start a process: {}", std::strerror(errno));
  if (remover_ == 0) {
    setsid();  // out of the reach of Ctrl-C
    close(ends[1]);
    char unused = 0;
    std::ignore = read(ends[0], &unused, 1);
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    _exit(0);
  }
  close(ends[0]);
  pipe_ = ends[1];
}

TemporaryDirectory::~TemporaryDirectory() {
  close(pipe_);
  waitpid(remover_, nullptr, 0);
}

}  // namespace gcsim
