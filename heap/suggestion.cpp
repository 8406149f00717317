#include "heap/suggestion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace gcsim {
namespace {

// Levenshtein's, whatever the letters' case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[i - 1]));
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + !same}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string_view> known) {
  const std::size_t tolerance = (typed.size() + 1) / 3;
  std::size_t least = tolerance + 1;
  std::string_view nearest;
  for (const std::string_view name : known) {
    std::size_t distance = edit_distance(typed, name);
    if (typed.size() > 2 && boost::icontains(name, typed)) distance = std::min(distance, tolerance);
    if (distance < least) std::tie(least, nearest) = std::pair{distance, name};
  }
  return nearest.empty() ? "" : fmt::format(" (did you mean '{}'?)", nearest);
}

}  // namespace gcsim
