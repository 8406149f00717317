// The options of the commands that finish a sweep.
#pragma once

#include "analysis/sweep/answer.hpp"
#include "cli/file_flags.hpp"

namespace gcsim::cli {

class AnswerFlags {
 public:
  // Appends them to a command's own.
  std::vector<Option> with(std::vector<Option> options);
  // Only those that say what to write.
  std::vector<Option> with_outputs(std::vector<Option> options);

  // Finds mistakes before the work starts.
  void check(bool shard = false) const;
  [[nodiscard]] Effort effort(Progress progress) const;

  [[nodiscard]] bool writes_default_file() const { return !json_ && output_.empty(); }

  // Returns the exit status.
  [[nodiscard]] int deliver(const Answer& answer) const;
  // `otherwise` is the file to write if none was asked for.
  void deliver_shard(const std::string& document, const std::string& otherwise) const;

 private:
  FileFlags files_;
  bool json_ = false;
  std::string output_;
  std::uint64_t jobs_ = 0;
  bool fresh_ = false;
};

}  // namespace gcsim::cli
