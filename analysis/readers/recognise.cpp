#include "analysis/readers/recognise.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/readers/clean_lines.hpp"
#include "analysis/readers/reader.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

// In order of preference, for a file that holds several. Folded stacks come last, because a
// program's own output is most easily taken for them.
constexpr std::pair<std::string_view, std::unique_ptr<Reader> (*)()> known_formats[] = {
    {"gprof", gprof_reader},
    {"perf-report", perf_report_reader},
    {"mmtk", mmtk_reader},
    {"hotspot-unified", hotspot_unified_reader},
    {"hotspot-legacy", hotspot_legacy_reader},
    {"olly-json", olly_json_reader},
    {"olly-text", olly_text_reader},
    {"ocaml-statistics", ocaml_statistics_reader},
    {"folded-stacks", folded_stacks_reader}};

struct Candidate {
  std::string_view format;
  std::unique_ptr<Reader> reader;
  std::string failure{};  // matters only if this format is chosen
};

std::vector<Candidate> candidates_for(std::string_view wanted) {
  std::vector<Candidate> candidates;
  std::vector<std::string_view> names;
  for (const auto& [name, make] : known_formats) {
    if (wanted.empty() || wanted == name) candidates.push_back({name, make()});
    names.push_back(name);
  }
  if (candidates.empty()) {
    throw UsageError("--format {}: expected one of {}", wanted, fmt::join(names, ", "));
  }
  return candidates;
}

void show_every_line(const std::filesystem::path& path, std::vector<Candidate>& candidates) {
  CleanLines lines(path);
  std::string source;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (lines.source() != source) {
      source = lines.source();
      for (Candidate& candidate : candidates) candidate.reader->note_source(source);
    }
    for (Candidate& candidate : candidates) {
      try {
        if (candidate.failure.empty()) candidate.reader->read(*line);
      } catch (const Error& error) {
        candidate.failure = fmt::format("line {}: {}", lines.number(), error.what());
      }
    }
  }
}

Reading finish_first(const std::vector<Candidate>& candidates) {
  const Candidate& chosen = candidates.front();
  if (!chosen.failure.empty()) throw Error("{}", chosen.failure);
  Reading reading = chosen.reader->finish();
  reading.format = chosen.format;
  reading.result.kind = Result::Kind::measured;
  for (std::size_t i = 1; i < candidates.size(); ++i) {
    reading.warn(warning::another_format(candidates[i].format, candidates[i].format));
  }
  for (const FigureSpec& spec : figure_specs()) {
    const double value = spec.of(reading.result).value_or(0);
    if (!(value >= 0 && value <= 1e18)) {
      throw Error("{} is not a possible value for {}", value, spec.path());
    }
  }
  return reading;
}

}  // namespace
}  // namespace gcsim::readers

namespace gcsim {

std::optional<Reading> recognise_file(const std::filesystem::path& path, std::string_view format) {
  auto candidates = readers::candidates_for(format);
  try {
    readers::show_every_line(path, candidates);
    std::erase_if(candidates, [](const auto& it) { return !it.reader->recognised(); });
    if (candidates.empty()) return std::nullopt;
    return readers::finish_first(candidates);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace gcsim
