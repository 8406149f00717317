#include "traces/record/readiness.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <utility>

#include "traces/record/shared/process_table.hpp"

namespace gcsim::record {
namespace {

bool listens(pid_t process) {
  const std::filesystem::path folder = fmt::format("/proc/{}", process);
  std::set<std::string> files;
  std::error_code gone;
  for (std::filesystem::directory_iterator it(folder / "fd", gone), end; it != end;
       it.increment(gone))
    files.insert(std::filesystem::read_symlink(*it, gone));
  constexpr std::size_t state = 3, inode = 9;
  for (const char* table : {"net/tcp", "net/tcp6"}) {
    std::ifstream lines(folder / table);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      const std::vector<std::string> columns{std::istream_iterator<std::string>(words), {}};
      if (columns.size() > inode && columns[state] == "0A" &&
          files.contains("socket:[" + columns[inode] + ']'))
        return true;
    }
  }
  return false;
}

}  // namespace

bool Readiness::is_ready(pid_t server) {
  constexpr Nanoseconds between_looks = from_seconds(0.02);
  constexpr Nanoseconds idle_for = from_seconds(1), longest_start = from_seconds(120);
  const Nanoseconds now = wall_time();
  if (now - looked_ < between_looks) return false;
  looked_ = now;
  const Nanoseconds used = cpu_time_of(server);
  if (std::abs(used - std::exchange(cpu_time_, used)) > between_looks / 10) busy_until_ = now;
  return now - busy_until_ > idle_for || now - since_ > longest_start || listens(server);
}

}  // namespace gcsim::record
