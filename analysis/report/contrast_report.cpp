#include "analysis/report/contrast_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/diff/contrast.hpp"
#include "analysis/report/site_report.hpp"
#include "analysis/results/format.hpp"
#include "analysis/results/result_json.hpp"

namespace gcsim {
namespace {

std::string signed_share(double share) { return fmt::format("{:+.1f}%", 100 * share); }

bool is_measured(const Contrast& contrast) {
  return contrast.before.kind == Result::Kind::measured;
}

std::string headline_of(const Contrast& it) {
  if (!it.refusal.empty()) return "No verdict: the work differs from one recording to the next.\n";
  std::string text = fmt::format("The {} changes by {}",
                                 is_measured(it) ? "measured GC time" : "predicted GC work",
                                 signed_share(it.change));
  if (it.noise) text += " ± " + format_share(*it.noise);
  if (it.noise > 0.0 && std::abs(it.change) <= it.noise) {
    text += fmt::format(", which is inside the noise. More {} narrow that",
                        is_measured(it) ? "--runs" : "recordings");
  }
  return text + ".\n";
}

std::string totals_table(const Contrast& contrast) {
  constexpr std::array<std::pair<const char*, const char*>, 9> rows{
      {{"GC work, in CPU cycles", "cycles"},
       {"GC time", "gc_seconds"},
       {"CPU time", "total_seconds"},
       {"Allocated", "allocated_bytes"},
       {"Promoted", "promoted_bytes"},
       {"Minor collections", "minor_collections"},
       {"Major collections", "major_collections"},
       {"Peak heap", "peak_heap_bytes"},
       {"Peak memory", "peak_resident_bytes"}}};
  Table table("lrrr");
  table.add({"", "before", "after", "change"});
  for (const auto& [label, key] : rows) {
    const FigureSpec& spec = figure_spec(key);
    const Figure before = spec.of(contrast.before);
    const Figure after = spec.of(contrast.after);
    // Predicted seconds are at the shipped prices, and not this machine's.
    if (!before || !after || (spec.measure == Measure::seconds && !is_measured(contrast))) continue;
    table.add({label, format_figure(before, spec.measure), format_figure(after, spec.measure),
               *before > 0 ? signed_share(*after / *before - 1) : ""});
  }
  return table.text();
}

// Of all the GC time before.
double share_of(double seconds, const Contrast& contrast) {
  return seconds / std::max(*contrast.before.time.gc_seconds, 1e-9);
}

// Those whose change would show.
void add_rows(Table& table, std::span<const Portion> portions, const Contrast& contrast) {
  for (const auto& [name, before, after] : portions) {
    if (std::abs(share_of(after - before, contrast)) < 0.002) continue;
    table.add({signed_share(share_of(after - before, contrast)),
               format_share(share_of(before, contrast)), format_share(share_of(after, contrast)),
               name});
  }
}

std::string sites_table(const Contrast& contrast) {
  constexpr std::size_t most = 10;
  const auto seconds = [](const std::optional<Site>& it) { return it ? it->burden.gc_seconds : 0; };
  const auto cell = [&](const std::optional<Site>& it) {
    return it ? format_share(share_of(seconds(it), contrast)) : "-";
  };
  Table table("rrrl");
  table.add({"Change", "before", "after", "site, as a share of all the work before"});
  const std::string heading = table.text();
  std::vector<Portion> rest = contrast.rest;
  for (std::size_t i = 0; i < contrast.sites.size(); ++i) {
    const SitePair& it = contrast.sites[i];
    if (i < most) {
      table.add({signed_share(share_of(it.added_seconds(), contrast)), cell(it.before),
                 cell(it.after), site_label(it.latest())});
    } else {
      rest.back().before += seconds(it.before);
      rest.back().after += seconds(it.after);
    }
  }
  if (!contrast.sites.empty() || std::abs(contrast.change) > contrast.noise.value_or(0))
    add_rows(table, rest, contrast);
  return table.text() == heading ? "" : '\n' + table.text();
}

std::string programs_table(const Contrast& contrast) {
  Table table("rrrl");
  table.add({"Change", "before", "after", "program"});
  const std::string heading = table.text();
  if (contrast.programs.size() > 1 && contrast.refusal.empty())
    add_rows(table, contrast.programs, contrast);
  return table.text() == heading ? "" : '\n' + table.text();
}

}  // namespace

std::string report(const Contrast& contrast) {
  return headline_of(contrast) + contrast.scope + '\n' + totals_table(contrast) +
         programs_table(contrast) + sites_table(contrast);
}

Json to_json(const Contrast& contrast) {
  Json out{{"schema", result_schema}, {"kind", "diff"}, {"change", contrast.change}};
  if (contrast.noise) out["noise"] = *contrast.noise;
  if (!contrast.refusal.empty()) out["refusal"] = contrast.refusal;
  out.update({{"before", to_json(contrast.before)},
              {"after", to_json(contrast.after)},
              {"sites", Json::array()}});
  for (const SitePair& pair : contrast.sites) {
    Json site = to_json(pair.latest().frame);
    site["change"] = share_of(pair.added_seconds(), contrast);
    for (const auto& [side, it] :
         {std::pair{"before", &pair.before}, std::pair{"after", &pair.after}}) {
      if (!*it) continue;
      site[side] = to_json((*it)->frame);
      site[side].update(to_json((*it)->burden));
    }
    out["sites"].push_back(std::move(site));
  }
  for (const auto& [key, portions] :
       {std::pair{"rest", &contrast.rest}, std::pair{"programs", &contrast.programs}}) {
    for (const Portion& it : *portions)
      out[key].push_back({{"name", it.name}, {"change", share_of(it.after - it.before, contrast)}});
  }
  put_warnings(out, contrast.warnings);
  return out;
}

}  // namespace gcsim
