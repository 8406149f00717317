// --html and --csv.
#pragma once

#include <functional>
#include <span>

#include "cli/command.hpp"
#include "sim/result.hpp"

namespace gcsim::cli {

class FileFlags {
 public:
  // Appends them to a command's own.
  std::vector<Option> with(std::vector<Option> options);

  [[nodiscard]] bool any() const { return !html_.empty() || !csv_.empty(); }
  // Better to find out before the work than after it.
  void check() const;
  void write(std::span<const Result> rows, const std::function<std::string()>& page) const;

 private:
  std::string html_;
  std::string csv_;
};

}  // namespace gcsim::cli
