// Refuses, before any work, an output that would replace an input or another output.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace gcsim::cli {

struct Option;

class FileGuard {
 public:
  // The files that an option names, as its role says.
  void add(const Option& option);

  // `what` names the file's part in the command: "--baseline", or "the saved profile".
  void reads(std::string what, std::filesystem::path path);
  void writes(std::string what, std::filesystem::path path);

  // Throws a UsageError that names both files.
  void check() const;

 private:
  struct File {
    std::string what;
    std::filesystem::path path;
  };

  void may_read(const std::string& what, const std::set<std::string>& words);
  void runs(const std::vector<std::string>& command);

  std::vector<File> inputs_;
  std::vector<File> outputs_;
  bool prints_results_ = true;  // if not, standard output is the user's command's
};

}  // namespace gcsim::cli
