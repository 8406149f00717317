#include "analysis/sites/sites.hpp"

#include <fmt/core.h>

#include <numeric>

#include "analysis/sites/gains.hpp"
#include "runtimes/list.hpp"
#include "sim/parallel.hpp"

namespace gcsim {
namespace {

// Samples estimate the whole allocation too, and may overshoot it.
std::vector<Burden> burdens_by_stack(const Charges& charges, const Result& whole) {
  const double sampled = std::reduce(charges.allocated.begin(), charges.allocated.end());
  const double scale = std::min(*whole.counts.allocated_bytes / std::max(sampled, 1.0), 1.0);
  std::vector<Burden> stacks;
  for (const double bytes : charges.allocated) stacks.push_back({bytes * scale});
  const std::vector<Burden> burdens = burdens_of(charges, whole);
  for (std::size_t i = 0; i < burdens.size(); ++i) stacks[charges.survivors[i].stack] += burdens[i];
  return stacks;
}

// The one that most of the cost comes through, or where there is none, most of the bytes.
std::string commonest(const std::map<std::string, Burden>& calls, const Burden& whole) {
  const auto measure = whole.gc_seconds > 0 ? &Burden::gc_seconds : &Burden::allocated_bytes;
  for (const auto& [name, burden] : calls) {
    if (burden.*measure > whole.*measure / 2) return name;
  }
  return "";
}

void add_burdens(const Charges& charges, SiteProfile& profile) {
  const SiteTable& table = charges.table;
  const std::vector<Burden> burdens = burdens_by_stack(charges, profile.whole);
  std::vector<std::map<std::string, Burden>> calls(table.sites()), types = calls;
  Burden attributed;
  for (std::uint32_t stack = 0; stack < burdens.size(); ++stack) {
    const SiteId site = table.site_of(stack);
    const Burden& burden = burdens[stack];
    if (site == no_site || burden.is_none()) continue;
    attributed += burden;
    profile.sites[site].burden += burden;
    StackCost it = table.unfold(stack);
    const SourceFrame& first = table.frames()[it.frames.front()];
    if (first.is_type())
      types[site][first.function.substr(SourceFrame::type_prefix.size())] += burden;
    if (it.site_depth > (first.is_type() ? 1 : 0))
      calls[site][table.frames()[it.frames[it.site_depth - 1]].function] += burden;
    it.burden = burden;
    if (burden.gc_seconds > 0) profile.stacks.push_back(std::move(it));
  }
  for (std::size_t site = 1; site < table.sites(); ++site) {
    profile.sites[site].frame = table.frame_of(static_cast<SiteId>(site));
    profile.sites[site].type = commonest(types[site], profile.sites[site].burden);
    profile.sites[site].library_call = commonest(calls[site], profile.sites[site].burden);
  }
  const auto rest = [](Figure whole, double part) { return std::max(*whole - part, 0.0); };
  profile.unattributed = {rest(profile.whole.counts.allocated_bytes, attributed.allocated_bytes),
                          rest(profile.whole.counts.promoted_bytes, attributed.promoted_bytes),
                          rest(profile.whole.time.gc_seconds, attributed.gc_seconds)};
}

}  // namespace

// Only the totals need the cache model, so the other replays go without, and run beside it.
SiteProfile find_sites(const Predictor& predictor, const Scenario& scenario,
                       const SiteOptions& options, const Progress& progress) {
  const Predictor cacheless(predictor.trace(), {predictor.options().profile, false});
  SiteProfile profile;
  std::optional<Charges> charges;
  side_by_side(
      [&] {
        charges =
            charge_samples(cacheless, scenario, options.libraries, options.finds_gains, progress);
        profile.sites.resize(charges->table.sites());
        if (options.finds_gains && profile.sites.size() > 1)
          add_gains(cacheless, scenario, *charges, options.simulated, profile.sites);
      },
      [&] {
        if (predictor.options().cache_model) profile.whole = predictor.predict(scenario);
      });
  if (!predictor.options().cache_model)
    profile.whole = predictor.price(scenario, charges->replayed);

  add_burdens(*charges, profile);
  profile.frames = charges->table.frames();
  const double rough_seconds =
      *cacheless.price_by_scale(scenario, charges->replayed).time.gc_seconds;
  for (Site& site : profile.sites)
    site.gain_seconds *= *profile.whole.time.gc_seconds / std::max(rough_seconds, 1e-12);
  std::erase_if(profile.sites, [](const Site& it) { return it.burden.is_none(); });
  profile.sort();
  const double unsampled =
      profile.unattributed.allocated_bytes / *profile.whole.counts.allocated_bytes;
  if (unsampled > 0.2) {
    profile.whole.warnings.push_back(warning::allocation_without_site(
        fmt::format("{:.0f}", 100 * unsampled), gaps_in_sampling()));
  }
  return profile;
}

}  // namespace gcsim
