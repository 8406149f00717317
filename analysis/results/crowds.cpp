#include "analysis/results/crowds.hpp"

#include <cmath>
#include <numeric>

namespace gcsim {

Crowds::Crowds(std::span<const TreeMember> members, std::span<const std::size_t> stand_ins) {
  struct Change {
    double time;
    bool is_end;
    std::size_t member;
  };
  std::vector<Change> changes;
  for (std::size_t i = 0; i < members.size(); ++i)
    changes.insert(changes.end(), {{members[i].from, false, i}, {members[i].to, true, i}});
  std::ranges::sort(changes, {}, [](const Change& it) { return std::pair(it.time, it.is_end); });
  std::set<std::size_t> alive;
  // A crowd only shrinks with an end, unless that lets a parent go on.
  bool may_be_larger = false;
  for (const auto [time, is_end, member] : changes) {
    if (is_end && may_be_larger) {
      Crowd crowd;
      for (const std::size_t i : alive) {
        Present& it = crowd.emplace_back(Present{stand_ins[i], {}, 0});
        const auto parent = members[i].parent ? alive.find(*members[i].parent) : alive.end();
        if (parent == alive.end()) continue;
        it.parent = std::distance(alive.begin(), parent);
        it.parent_progress = members[i].parent_progress;
      }
      crowds_.insert(std::move(crowd));
    }
    is_end ? void(alive.erase(member)) : void(alive.insert(member));
    may_be_larger = !is_end || members[member].parent;
  }
}

double Crowds::size_of(const Crowd& crowd, std::span<const ProcessMemory> footprints) {
  std::vector<double> reached(crowd.size(), -1);  // by each parent, while its forks run
  for (const Present& it : crowd) {
    if (!it.parent) continue;
    const ProcessMemory& parent = footprints[crowd[*it.parent].footprint];
    const double inherited = footprints[it.footprint].inherited;
    const double at_fork =
        inherited > 0 ? std::min(inherited + parent.unmanaged, parent.peak) : parent.peak;
    reached[*it.parent] =
        std::max(reached[*it.parent], std::lerp(at_fork, parent.peak, it.parent_progress));
  }
  double sum = 0;
  std::map<std::string_view, double> shared;
  for (std::size_t i = 0; i < crowd.size(); ++i) {
    const ProcessMemory& it = footprints[crowd[i].footprint];
    const std::optional<std::size_t> parent = crowd[i].parent;
    const double own = reached[i] < 0 ? it.peak : reached[i];
    const double common = std::min(
        own, it.unwritten +
                 (parent ? std::min(it.unmanaged, footprints[crowd[*parent].footprint].unmanaged)
                         : it.shared));
    sum += own - common;
    if (!parent) shared[it.executable] = std::max(shared[it.executable], common);
  }
  for (const auto& it : shared) sum += it.second;
  return sum;
}

double Crowds::most_at_once(std::span<const ProcessMemory> footprints) const {
  double most = std::ranges::max(footprints, {}, &ProcessMemory::peak).peak;
  for (const Crowd& it : crowds_) most = std::max(most, size_of(it, footprints));
  return most;
}

}  // namespace gcsim
