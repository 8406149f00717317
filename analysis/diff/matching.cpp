#include "analysis/diff/matching.hpp"

#include <algorithm>
#include <filesystem>

namespace gcsim {
namespace {

using SiteList = std::vector<const Site*>;

// Without what changes between builds: folders, and the numbers of Java's lambdas and anonymous
// classes.
std::string function_key(const SourceFrame& frame) {
  std::string key;
  for (const char c : frame.function) {
    if (!key.ends_with('$') || c < '0' || c > '9') key += c;
  }
  return key + ' ' + std::filesystem::path(frame.file).filename().string();
}

// How much speaks for their being one site.
double resemblance(const Site& one, const Site& other) {
  const auto [less, more] = std::minmax(one.burden.allocated_bytes, other.burden.allocated_bytes);
  return less * (less / more) * (one.library_call == other.library_call ? 1 : 0.25);
}

// Lines move in runs, so the best pairing that keeps their order is found as diff finds one.
void match_lines(SiteList before, SiteList after, std::vector<SitePair>& pairs) {
  for (SiteList* side : {&before, &after})
    std::ranges::stable_sort(*side, {}, [](const Site* it) { return it->frame.line; });
  std::vector best(before.size() + 1, std::vector<double>(after.size() + 1));
  for (std::size_t i = before.size(); i-- > 0;) {
    for (std::size_t j = after.size(); j-- > 0;) {
      best[i][j] = std::max({best[i + 1][j], best[i][j + 1],
                             best[i + 1][j + 1] + resemblance(*before[i], *after[j])});
    }
  }
  for (std::size_t i = 0, j = 0; i < before.size() || j < after.size();) {
    if (i < before.size() && best[i][j] == best[i + 1][j]) {
      pairs.push_back({*before[i++], {}});
    } else if (j < after.size() && best[i][j] == best[i][j + 1]) {
      pairs.push_back({{}, *after[j++]});
    } else {
      pairs.push_back({*before[i++], *after[j++]});
    }
  }
}

}  // namespace

std::vector<SitePair> match_sites(std::span<const Site> before, std::span<const Site> after) {
  std::map<std::string, std::pair<SiteList, SiteList>> functions;
  for (const Site& it : before) functions[function_key(it.frame)].first.push_back(&it);
  for (const Site& it : after) functions[function_key(it.frame)].second.push_back(&it);
  std::vector<SitePair> pairs;
  for (const auto& [key, sides] : functions) match_lines(sides.first, sides.second, pairs);
  return pairs;
}

}  // namespace gcsim
