#include "analysis/report/calibration_report.hpp"

#include "analysis/results/format.hpp"
#include "traces/stored_warnings.hpp"

namespace gcsim {

std::string report(const Calibration& it) {
  const auto& [path, profile, fits, warnings] = it;
  const auto [l2, l3, memory, page_fault] = profile.latencies;
  Table table("lrrr");
  if (!fits.empty()) table.add({"Fit", "equations", "median error", "90th percentile"});
  for (const FitQuality& fit : fits) {
    table.add({"  " + fit.what, std::to_string(fit.equations), format_share(fit.median_error),
               format_share(fit.p90_error)});
  }
  return fmt::format(
      "{} at {:.2f} GHz, with {} of last-level cache to itself\n"
      "Cycles: {:.0f} for L2, {:.0f} for L3, {:.0f} for memory, {:.0f} for a page fault\n{}Saved "
      "as {}\n",
      profile.machine, profile.hertz / 1e9,
      format_bytes(profile.geometry.caches.back().size.real()), l2.count, l3.count, memory.count,
      page_fault.count, table.text(), path);
}

Json to_json(const Calibration& it) {
  const auto& [path, profile, fits, warnings] = it;
  Json rows = Json::array();
  for (const FitQuality& fit : fits) {
    rows.push_back({{"what", fit.what},
                    {"equations", fit.equations},
                    {"median_error", fit.median_error},
                    {"p90_error", fit.p90_error}});
  }
  Json out{{"schema", 1},
           {"kind", "calibration"},
           {"path", path},
           {"profile", Json::parse(to_json_text(profile))},
           {"fits", rows}};
  put_warnings(out, warnings);
  return out;
}

}  // namespace gcsim
