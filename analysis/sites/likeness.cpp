#include "analysis/sites/likeness.hpp"

#include <array>

namespace gcsim {
namespace {

struct Clue {
  std::uint64_t hash;
  bool is_exact;
};

// The most telling first.
std::array<Clue, 5> clues_of(const Looks& it) {
  return {{{blend(it.exact, it.container), true},
           {blend(it.body, it.container), false},
           {it.exact, true},
           {it.rough, false},
           {it.body, false}}};
}

}  // namespace

Likeness::Likeness(std::vector<std::uint64_t> active) : active_(std::move(active)) {
  for (std::uint64_t& parts : active_) parts |= parts << 1 | parts >> 1;
}

void Likeness::learn(const Looks& looks, SiteId site, double weight) {
  sampled_containers_.set(looks.container);
  for (const Clue clue : clues_of(looks)) votes_[clue.hash][site] += weight;
}

SiteId Likeness::site_like(Looks looks, unsigned part) {
  constexpr Container unsampled = 2;  // no real one is even. Answers for them all are alike
  if (!sampled_containers_[looks.container]) {
    // It is made once and has few bytes, and may hold a leak: a guess can only do harm.
    if ((looks.container & static_container) != 0) return no_site;
    looks.container = unsampled;
  }
  const std::uint64_t question = blend(looks.exact, looks.container) + part;
  auto& answer = answers_[question % remembered];
  if (answer.first != question) answer = {question, decide(looks, part)};
  return answer.second;
}

// A rough likeness counts only if it leaves little doubt. One cell of a list that is given to the
// wrong site would seem to hold all the rest.
SiteId Likeness::decide(const Looks& looks, unsigned part) const {
  constexpr double little_doubt = 0.9;
  for (const Clue clue : clues_of(looks)) {
    const auto found = votes_.find(clue.hash);
    if (found == votes_.end()) continue;
    double all = 0;
    std::pair<double, SiteId> most{};
    for (const auto& [site, weight] : found->second) {
      if ((active_[site] >> part & 1) == 0) continue;
      all += weight;
      most = std::max(most, {weight, site});
    }
    if (all > 0 && (clue.is_exact || most.first >= little_doubt * all)) return most.second;
  }
  return no_site;
}

}  // namespace gcsim
