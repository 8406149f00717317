// Numbers and tables for people to read.
#pragma once

#include <string>
#include <vector>

#include "sim/result.hpp"

namespace gcsim {

constexpr double mebibytes(double bytes) { return bytes / (1 << 20); }

std::string format_count(double count);
// "805 million"
std::string format_large(double count);
std::string format_bytes(double bytes);
std::string format_seconds(double seconds);
std::string format_share(double share);
// A dash if it is absent.
std::string format_figure(Figure figure, Measure measure);

// With control characters escaped.
std::string printable(std::string_view text);
// As a shell would need it typed, with control characters escaped.
std::string format_command(const std::vector<std::string>& command);

class Table {
 public:
  // A letter for each column: l or r, for the side that it is aligned on.
  explicit Table(std::string alignment) : alignment_(std::move(alignment)) {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  [[nodiscard]] std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace gcsim
