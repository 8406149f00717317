#include "analysis/advice/choice.hpp"

#include <cmath>

#include "traces/record/shared/machine_limits.hpp"

namespace gcsim {
namespace {

using Entry = Candidates::value_type;

// Runs cannot tell smaller differences apart.
constexpr double tie = 0.01;
// One more setting in the line is worth this part of the other cost.
constexpr double price_of_a_change = 0.12;

// A trial must not drive the machine out of memory.
bool fits_machine(const Result& it) {
  static const double bytes = machine_memory().real();
  return it.command_bytes() < bytes / 2;
}

// A setting that is still to be run must leave the margin that its runs will be held to.
double expected_top(const Candidate& it, const LimitKind& kind, Proof proof) {
  const double top = kind.top(it.predicted);
  if (!it.runs.empty()) return top;
  const double middle =
      std::max(kind.value(it.predicted).value_or(0), kind.after_window(it.predicted));
  const double held = middle * (1 + it.margin(kind));
  if (proof != Proof::likely) return std::max(top, held);
  return kind.figure.section == Section::pauses ? std::max(std::sqrt(middle * top), held) : held;
}

// Infinite for a candidate that does not come into question.
double excess_of(const Candidate& it, const Goal& goal, Proof proof) {
  if (it.failed || it.predicted.out_of_memory || it.predicted.near_out_of_memory ||
      (it.runs.empty() && (proof == Proof::measured || !fits_machine(it.predicted))))
    return HUGE_VAL;
  double most = 0;
  for (const LimitKind& kind : limit_kinds()) {
    if (!(goal.*kind.limit)) continue;
    const double room = proof != Proof::sure                     ? 1
                        : kind.figure.section != Section::memory ? 1.25
                        : it.runs.empty()                        ? 1 + it.memory_spread
                                                                 : 1;
    most = std::max(most, room * expected_top(it, kind, proof) / *(goal.*kind.limit));
  }
  return most;
}

// Whether the first is no more than a tie ahead of the second.
bool only_ties(const Result& one, const Result& other, const Goal& goal) {
  return goal.rank(one).first * (1 + tie) >= goal.rank(other).first;
}

double changes_in(const Entry& it) {
  return static_cast<double>(it.first.changes.size() + it.second.switches);
}

// What decides a tie.
double burden(const Entry& it, const Goal& goal) {
  return std::log(goal.rank(it.second.predicted).second) + price_of_a_change * changes_in(it);
}

// By enough to be worth a run.
bool improves(const Entry& one, const Entry& other, const Goal& goal) {
  return !only_ties(one.second.predicted, other.second.predicted, goal) ||
         burden(one, goal) < burden(other, goal) - price_of_a_change / 2;
}

template <class Key>
const Entry* least(const std::vector<const Entry*>& entries, Key key) {
  return *std::ranges::min_element(entries, {}, [&](const Entry* it) { return key(*it); });
}

std::vector<const Entry*> within(const Candidates& candidates, const Goal& goal, Proof proof) {
  std::vector<const Entry*> entries;
  for (const Entry& it : candidates) {
    if (excess_of(it.second, goal, proof) <= 1) entries.push_back(&it);
  }
  return entries;
}

// Of those not yet run and clearly smaller, the one that is nearest to keeping the limits. Near a
// limit, only a run can tell on which side a setting lies.
std::optional<Proposal> smaller_challenger(const Candidates& candidates, const Goal& goal,
                                           const Result& best) {
  constexpr double clearly_smaller = 0.9;
  constexpr double within_reach = 1.25;
  const auto excess = [&](const Entry& it) {
    const bool promising =
        it.second.runs.empty() && !it.second.failed &&
        goal.rank(it.second.predicted).first < clearly_smaller * goal.rank(best).first;
    return promising ? excess_of(it.second, goal, Proof::likely) : HUGE_VAL;
  };
  const Entry& found = *std::ranges::min_element(candidates, {}, excess);
  if (excess(found) > within_reach) return {};
  return found.first;
}

// Of those not yet run, the fastest if it errs in our favour.
std::optional<Proposal> challenger(const Forecast& forecast, const Goal& goal, const Result& best) {
  if (goal.least_memory) return smaller_challenger(forecast.candidates(), goal, best);
  std::vector<const Entry*> entries = within(forecast.candidates(), goal, Proof::likely);
  std::erase_if(entries, [](const Entry* it) { return !it->second.runs.empty(); });
  if (entries.empty()) return {};
  const auto hope = [&](const Entry& it) {
    const Result& predicted = it.second.predicted;
    const double seconds = *predicted.time.total_seconds;
    // As a factor, or the doubt in a heap that thrashes would make it the most hopeful.
    const double doubt = forecast.correction().change_error(best, predicted) / nine_in_ten;
    return seconds * (1 + tie / 2 * changes_in(it)) / (1 + doubt / seconds);
  };
  const Entry* first = least(entries, hope);
  if (hope(*first) * (1 + tie) > *best.time.total_seconds) return {};
  return first->first;
}

}  // namespace

std::optional<Proposal> choose(const Candidates& candidates, const Goal& goal, Proof proof) {
  std::vector<const Entry*> entries = within(candidates, goal, proof);
  if (entries.empty()) return {};
  const auto rank = [&](const Entry& it) { return goal.rank(it.second.predicted); };
  const Result& first = least(entries, rank)->second.predicted;
  std::erase_if(entries,
                [&](const Entry* it) { return !only_ties(first, it->second.predicted, goal); });
  const Entry* chosen = least(entries, [&](const Entry& it) { return burden(it, goal); });
  if (proof != Proof::measured) return chosen->first;
  // A line that is longer is still no reason to pass over one that was run and is better in both.
  std::erase_if(entries, [&](const Entry* it) {
    return !beats(it->second.predicted, chosen->second.predicted);
  });
  return (entries.empty() ? chosen : least(entries, rank))->first;
}

std::optional<Proposal> nearest(const Candidates& candidates, const Goal& goal, Proof proof) {
  const auto excess = [&](const Entry& it) { return excess_of(it.second, goal, proof); };
  const Entry& found = *std::ranges::min_element(candidates, {}, excess);
  if (std::isinf(excess(found))) return {};
  return found.first;
}

std::optional<Proposal> worth_a_run(const Forecast& forecast, const Goal& goal, bool last) {
  const Candidates& candidates = forecast.candidates();
  const auto is_new = [&](const std::optional<Proposal>& it) {
    return it && candidates.at(*it).runs.empty();
  };
  std::optional<Proposal> hoped = choose(candidates, goal, Proof::likely);
  const std::optional<Proposal> proven = choose(candidates, goal, Proof::measured);
  const auto is_ahead = [&](const std::optional<Proposal>& it) {
    return is_new(it) &&
           (!proven || improves(*candidates.find(*it), *candidates.find(*proven), goal));
  };
  // The last run is not bet on a limit while something safer would be a gain.
  if (auto sure = choose(candidates, goal, Proof::sure); last && !proven && is_new(sure))
    return sure;
  if (auto safe = choose(candidates, goal, Proof::safe); last && is_ahead(safe)) return safe;
  if (is_ahead(hoped)) return hoped;
  if (proven) return challenger(forecast, goal, candidates.at(*proven).predicted);
  hoped = nearest(candidates, goal, Proof::likely);
  return is_new(hoped) ? hoped : std::nullopt;
}

std::optional<Proposal> reserve_for(const Proposal& best, const Candidates& candidates,
                                    const Goal& goal) {
  if (excess_of(candidates.at(best), goal, Proof::sure) <= 1 ||
      within(candidates, goal, Proof::measured).size() > 1)
    return {};
  return choose(candidates, goal, Proof::sure);
}

}  // namespace gcsim
