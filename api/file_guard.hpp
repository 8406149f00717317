// Refuses, before any work, an output that would replace an input or another output, or that cannot
// be written.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "api/file_kinds.hpp"
#include "gcsim/commands.hpp"

namespace gcsim::commands {

// `what` names a file's part in the command: "--baseline", or "the saved profile". An empty path is
// passed over.
class FileGuard {
 public:
  FileGuard& reads(std::string what, const std::filesystem::path& path);
  // These two throw at once for a file of another kind.
  FileGuard& reads(const Strings& inputs, std::initializer_list<FileKind> kinds);
  FileGuard& reads(const Pricing& pricing);
  FileGuard& writes(std::string what, std::filesystem::path path);
  FileGuard& writes(const Pictures& pictures);
  FileGuard& runs(const Program& program, const std::string& before = "");
  // Of a file that may not be needed, or whose folder is still to be made.
  FileGuard& may_write(std::string what, std::filesystem::path path);

  // Throws a UsageError that names both files, or an Error for an output that cannot be written.
  void check() const;

 private:
  struct File {
    std::string what;
    std::filesystem::path path;
  };

  void may_read(const std::string& what, const std::set<std::string>& words);

  std::vector<File> inputs_;
  std::vector<File> outputs_;
  std::vector<std::filesystem::path> certain_outputs_;
  bool prints_results_ = true;  // if not, standard output is the user's command's
};

}  // namespace gcsim::commands
