#include "analysis/report/site_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/report/report.hpp"
#include "analysis/results/format.hpp"
#include "analysis/results/result_json.hpp"
#include "analysis/results/scope.hpp"

namespace gcsim {
namespace {

constexpr std::size_t explained_sites = 3;

std::string gain_cell(const Site& site) {
  const bool is_estimate = !site.gain_is_simulated && site.gain_seconds > 0;
  return (is_estimate ? "~" : "") + format_seconds(site.gain_seconds);
}

// The figures take half of a line of 100 columns, so a long label goes on below.
std::vector<std::string> label_lines(const Site& site) {
  constexpr std::size_t width = 44;
  const SourceFrame& frame = site.frame;
  std::string name = printable(frame.function);
  if (name.size() > width)
    name = "..." + name.substr(name.find_first_of(".$_", name.size() - width + 3) + 1);
  std::vector<std::string> lines{name};
  for (const std::string& part :
       {frame_label({"", frame.file, frame.line}) + (site.has_few_samples() ? " *" : "") +
            (site.grows ? ", growing" : ""),
        site.type.empty() ? "" : " new " + printable(site.type),
        site.library_call.empty() ? "" : " in " + printable(site.library_call)}) {
    if (!part.empty() && lines.back().size() + part.size() > width) lines.emplace_back(" ");
    lines.back() += part;
  }
  return lines;
}

std::string legend_of(std::span<const Site> sites) {
  std::string text =
      "Gain is the GC time saved if a site's objects, and what only they keep, died young.\n"
      "Gains overlap where one site holds another.\n";
  if (std::ranges::any_of(sites, [](const Site& it) { return gain_cell(it).starts_with('~'); }))
    text +=
        "~ is an estimate: the site had no replay (see --simulate), or its objects resemble "
        "another's.\n";
  if (std::ranges::any_of(sites, &Site::has_few_samples))
    text += "* rests on few samples, and may be off by a fifth or more.\n";
  if (std::ranges::any_of(sites, [](const Site& it) { return it.frame.line == 0; }))
    text += "Compile with -g to get the lines that are missing.\n";
  return text;
}

std::string holders_text(const Site& site) {
  std::string text = site_label(site) + (site.grows ? " grows through the whole run\n" : "\n");
  for (const SourceFrame& holder : site.holders) text += "  held by " + frame_label(holder) + '\n';
  if (!site.root.empty()) text += "  held by " + site.root + '\n';
  return text;
}

}  // namespace

std::string frame_label(const SourceFrame& frame) {
  const std::string place = frame.file + (frame.line == 0 ? "" : fmt::format(":{}", frame.line));
  return printable(frame.function + (place.empty() ? "" : " (" + place + ')'));
}

std::string site_label(const Site& site) {
  return frame_label(site.frame) +
         (site.library_call.empty() ? "" : " in " + printable(site.library_call));
}

std::string report(const SiteProfile& profile, std::size_t most_sites_shown) {
  const Result& whole = profile.whole;
  const std::span<const Site> shown =
      std::span(profile.sites).first(std::min(profile.sites.size(), most_sites_shown));
  Table table("rrrrrrl");
  table.add({"Gain", "of GC", "GC time", "allocated", "promoted", "retained", "site"});
  const auto add = [&](std::string gain, std::string share, const Burden& it, std::string retained,
                       std::string label) {
    table.add({std::move(gain), std::move(share), format_seconds(it.gc_seconds),
               format_bytes(it.allocated_bytes), format_bytes(it.promoted_bytes),
               std::move(retained), std::move(label)});
  };
  for (const Site& it : shown) {
    const std::vector<std::string> lines = label_lines(it);
    add(gain_cell(it),
        fmt::format("{:.0f}%", 100 * it.gain_seconds / std::max(*whole.time.gc_seconds, 1e-12)),
        it.burden, format_bytes(it.retained_bytes), lines.front());
    for (const std::string& line : std::span(lines).subspan(1))
      table.add({"", "", "", "", "", "", line});
  }
  Burden others;
  for (const Site& it : std::span(profile.sites).subspan(shown.size())) others += it.burden;
  if (shown.size() < profile.sites.size())
    add("", "", others, "", fmt::format("{} more", profile.sites.size() - shown.size()));
  add("", "", profile.unattributed, "", "no site, such as scanning the roots");

  std::vector<std::string> parts{
      fmt::format("{} spends {} in GC, {} of its CPU time, on {} with {}.\n",
                  format_command(whole.command), format_seconds(*whole.time.gc_seconds),
                  format_share(*whole.time.gc_share), whole.model, describe_settings(whole)) +
          scope_line(whole),
      table.text()};
  for (const Site& it : shown.first(std::min(shown.size(), explained_sites))) {
    if (it.grows || !it.holders.empty() || !it.root.empty()) parts.push_back(holders_text(it));
  }
  parts.push_back(legend_of(shown));
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::string brief_report(std::span<const Site> sites) {
  Table table("lrl");
  table.add({"Code that costs GC time now (see gcsim sites)", "to gain", ""});
  for (const Site& it : sites) {
    if (it.gain_seconds < sites.front().gain_seconds / 100) break;
    table.add({"  " + site_label(it), gain_cell(it),
               it.has_few_samples() ? "from few samples"
               : it.grows           ? "grows through the whole run"
                                    : ""});
  }
  return table.text();
}

Json to_json(const SourceFrame& frame) {
  Json out{{"function", frame.function}};
  if (!frame.file.empty()) out["file"] = frame.file;
  if (frame.line != 0) out["line"] = frame.line;
  return out;
}

Json to_json(const Burden& burden) {
  return {{"allocated_bytes", std::llround(burden.allocated_bytes)},
          {"promoted_bytes", std::llround(burden.promoted_bytes)},
          {"gc_seconds", burden.gc_seconds}};
}

Json to_json(const Site& site) {
  Json out = to_json(site.frame);
  if (!site.type.empty()) out["type"] = site.type;
  if (!site.library_call.empty()) out["library_call"] = site.library_call;
  out.update(to_json(site.burden));
  out.update({{"retained_bytes", std::llround(site.retained_bytes)},
              {"gain_seconds", site.gain_seconds},
              {"gain_is_simulated", site.gain_is_simulated},
              {"samples", site.burden.samples},
              {"few_samples", site.has_few_samples()},
              {"grows", site.grows},
              {"held_by", Json::array()}});
  for (const SourceFrame& holder : site.holders) out["held_by"].push_back(to_json(holder));
  if (!site.root.empty()) out["root"] = site.root;
  return out;
}

Json to_json(const SiteProfile& profile) {
  Json out{{"schema", result_schema}, {"kind", "sites"}, {"sites", Json::array()}};
  for (const Site& site : profile.sites) out["sites"].push_back(to_json(site));
  out["unattributed"] = to_json(profile.unattributed);
  out["whole"] = to_json(profile.whole);
  put_warnings(out, profile.whole.warnings);
  return out;
}

}  // namespace gcsim
