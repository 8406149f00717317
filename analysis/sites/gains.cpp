// Note [groups]. Objects are labelled by their looks, so a label stands for a group that may come
// from several sites. A group's figures are shared among them as the cost of its samples is.
#include "analysis/sites/gains.hpp"

#include "analysis/sites/early_death.hpp"
#include "analysis/sites/retention.hpp"
#include "sim/parallel.hpp"

namespace gcsim {
namespace {

constexpr std::array<const char*, root_areas> root_names{"static data", "a plug-in's static data",
                                                         "C code or another thread", "the stack"};

constexpr double most_of_a_group = 0.75;

// Note [groups]
struct Group {
  double own_seconds = 0;
  bool has_slots = false;
  std::map<SiteId, double> shares{};
  // With what it alone keeps, for good and for a time.
  double gain = 0, gain_if_never_picked_up = 0;
  bool is_simulated = false;
};

// The ids of the groups with the largest values, which are above zero.
template <class Value>
std::vector<SiteId> largest_groups(std::span<const Group> groups, std::size_t most, Value value) {
  std::vector<SiteId> ids;
  for (std::size_t id = 1; id < groups.size(); ++id) {
    if (value(groups[id]) > 0) ids.push_back(static_cast<SiteId>(id));
  }
  std::ranges::stable_sort(ids, std::greater(), [&](SiteId id) { return value(groups[id]); });
  ids.resize(std::min(ids.size(), most));
  return ids;
}

std::vector<Group> group_samples(const Charges& charges, const Result& whole, Likeness& likeness) {
  const std::vector<Burden> burdens = burdens_of(charges, whole);
  // Bytes decide only among samples that cost nothing.
  const auto vote = [&](std::size_t i) {
    return burdens[i].gc_seconds + 1e-15 * (1 + charges.survivors[i].bytes);
  };
  for (std::size_t i = 0; i < burdens.size(); ++i) {
    const Survivor& it = charges.survivors[i];
    likeness.learn(it.looks, charges.table.site_of(it.stack), vote(i));
  }
  std::vector<Group> groups(charges.table.sites());
  for (std::size_t i = 0; i < burdens.size(); ++i) {
    const Survivor& it = charges.survivors[i];
    Group& group = groups[likeness.site_like(it.looks, it.part)];
    group.gain_if_never_picked_up = group.gain = group.own_seconds += burdens[i].gc_seconds;
    group.has_slots |= it.has_slots;
    group.shares[charges.table.site_of(it.stack)] += vote(i);
  }
  for (Group& group : groups) {
    double all = 0;
    for (const auto& share : group.shares) all += share.second;
    for (auto& share : group.shares) share.second /= all;
  }
  return groups;
}

// No fix makes a program's one table die young. What it holds is the gain of the lines that fill
// it.
bool is_mere_holder(SiteId group, const Retention& found) {
  constexpr double with_its_record = 2;
  const std::vector<Retention::BySite>& looks = found.over_time;
  return found.objects[group] <= with_its_record &&
         2 * std::ranges::count_if(looks, [&](const auto& it) { return it[group] > 0; }) >
             std::ssize(looks);
}

void add_what_is_kept(std::span<Group> groups, std::span<const SiteId> keepers,
                      const Retention& found) {
  for (std::size_t i = 0; i < keepers.size(); ++i) {
    for (std::size_t other = 1; other < groups.size(); ++other) {
      if (other == keepers[i] || found.live[other] == 0) continue;
      const double per_byte = groups[other].own_seconds / found.live[other];
      if (!is_mere_holder(keepers[i], found))
        groups[keepers[i]].gain += per_byte * found.kept_for_good[i][other];
      groups[keepers[i]].gain_if_never_picked_up += per_byte * found.kept[i][other];
    }
  }
}

double seconds_without(SiteId group, const Pricer& pricer, const Scenario& scenario,
                       const Retention& found) {
  const Replayed replayed = pricer.run(scenario, {}, {}, [&](TraceSink& input, Collector&) {
    EarlyDeath changed(input, found.labels, group);
    pricer.trace().read(changed);
  });
  return *pricer.price_by_scale(scenario, replayed).time.gc_seconds;
}

bool grows(SiteId group, const Retention& found) {
  constexpr double noticeable = 1 << 20;
  const std::vector<Retention::BySite>& looks = found.over_time;
  if (looks.size() < regular_looks) return false;
  const auto falls_or_stays = [&](const auto& before, const auto& after) {
    return after[group] <= before[group];
  };
  return std::ranges::adjacent_find(looks, falls_or_stays) == looks.end() &&
         looks.back()[group] > std::max(noticeable, 1.3 * looks[regular_looks / 2 - 1][group]);
}

// Follows the commonest chain, for as long as a fair part of the objects agree on it.
void add_holders(SiteId group, const Retention& found, const SiteTable& table, Site& site) {
  constexpr double fair_part = 0.25;
  double all = 0;
  for (std::vector<SiteId> chain{group};;) {
    std::map<SiteId, double> next;
    for (auto it = found.chains.lower_bound(chain); it != found.chains.end(); ++it) {
      if (std::ranges::mismatch(chain, it->first).in1 != chain.end()) break;
      if (it->first.size() > chain.size()) next[it->first[chain.size()]] += it->second;
      if (chain.size() == 1) all += it->second;
    }
    const auto most = std::ranges::max_element(next, {}, &std::pair<const SiteId, double>::second);
    if (most == next.end() || most->second < fair_part * all) return;
    if (most->first >= most_sites) {
      site.root = root_names[most->first - most_sites];
      return;
    }
    chain.push_back(most->first);
    site.holders.push_back(table.frame_of(most->first));
  }
}

}  // namespace

void add_gains(const Pricer& pricer, const Scenario& scenario, const Charges& charges,
               std::size_t simulated, std::span<Site> sites) {
  const Result whole = pricer.price_by_scale(scenario, charges.replayed);
  Likeness likeness(charges.active);
  std::vector<Group> groups = group_samples(charges, whole, likeness);
  const std::vector<SiteId> keepers = largest_groups(groups, most_keepers, [](const Group& it) {
    return it.has_slots ? it.own_seconds + 1e-12 : 0;
  });
  const Retention found = find_retention(pricer.trace(), likeness, groups.size(), keepers);
  add_what_is_kept(groups, keepers, found);

  const double worth_a_replay = *whole.time.gc_seconds / 100;
  const std::vector<SiteId> largest =
      largest_groups(groups, simulated, [&](const Group& it) { return it.gain - worth_a_replay; });
  for_each_index(largest.size(), [&](std::size_t i) {
    const SiteId id = largest[i];
    const double saved = *whole.time.gc_seconds - seconds_without(id, pricer, scenario, found);
    Group& it = groups[id];
    it.gain = std::max(saved, 0.0) * it.gain / it.gain_if_never_picked_up;
    it.is_simulated = true;
  });

  // Objects from before a window have no site, so whatever replaces them seems to grow.
  const bool may_grow = !whole.window || whole.still_grows();
  std::vector<std::pair<double, SiteId>> main_groups(sites.size());
  for (std::size_t id = 1; id < groups.size(); ++id) {
    for (const auto& [site, share] : groups[id].shares) {
      sites[site].gain_seconds += share * groups[id].gain;
      sites[site].retained_bytes += share * found.at_peak[id];
      main_groups[site] =
          std::max(main_groups[site], {share * groups[id].gain, static_cast<SiteId>(id)});
    }
  }
  for (std::size_t site = 1; site < sites.size(); ++site) {
    const auto [gain, group] = main_groups[site];
    // What holds for a group says little of a site that is only a part of it.
    if (gain == 0 || groups[group].shares[static_cast<SiteId>(site)] < most_of_a_group) continue;
    sites[site].gain_is_simulated = groups[group].is_simulated;
    sites[site].grows = may_grow && grows(group, found) && !is_mere_holder(group, found);
    add_holders(group, found, charges.table, sites[site]);
  }
}

}  // namespace gcsim
