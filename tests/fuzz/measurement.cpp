// The readers of logs, profiler reports, results, machine profiles and a trace's metadata.
#include "analysis/compare/measurement_files.hpp"
#include "analysis/readers/demangle.hpp"
#include "analysis/readers/recognise.hpp"
#include "analysis/report/reading_report.hpp"
#include "analysis/report/report.hpp"
#include "sim/machine/profile.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace gcsim {

void fuzz(std::string_view input) {
  const std::filesystem::path file = file_holding(input);
  demangle_text(input);
  unless_refused([&] {
    if (const std::optional<Reading> reading = recognise_file(file)) {
      report(*reading);
      to_json_text(*reading);
    }
  });
  if (!input.starts_with('{')) return;
  unless_refused([&] { report(load_measurements(file, {"ocaml-4.13"})); });
  unless_refused([&] { to_json_text(load_profile(file)); });
  unless_refused([&] { parse_trace_header(input); });
  unless_refused([&] { parse_trace_summary(input); });
}

}  // namespace gcsim
