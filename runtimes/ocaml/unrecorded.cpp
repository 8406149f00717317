#include "runtimes/ocaml/unrecorded.hpp"

#include <boost/algorithm/string.hpp>
#include <cmath>

#include "traces/error.hpp"

namespace gcsim::ocaml {
namespace {

std::string users_options() {
  const char* text = std::getenv("OCAMLRUNPARAM");
  if (text == nullptr) text = std::getenv("CAMLRUNPARAM");
  return text == nullptr ? "" : text;
}

Usage usage_from_environment(const Model& model) {
  std::vector<std::string> items, others;
  boost::split(items, users_options(), [](char c) { return c == ','; });
  Settings given;
  for (const std::string& item : items) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '='; };
    if (item.empty() || !std::ranges::all_of(item, is_plain)) continue;
    try {
      given = overlaid(given, parse_settings(model.settings, {&item, 1}));
    } catch (const UsageError&) {
      others.push_back(item);
    }
  }
  return {.options = boost::join(others, ","),
          .at_start = LiveSettings(model.settings, given, {}).values(),
          .model = std::string(model.name)};
}

Figure statistic(const Tally& block, std::string_view name) {
  const auto found = std::ranges::find(block, name, &Tally::value_type::first);
  return found == block.end() ? Figure() : found->second;
}

}  // namespace

std::string variable_for_statistics() {
  const std::string own = users_options();
  return "OCAMLRUNPARAM=" + own + (own.empty() ? "" : ",") + "v=0x400";
}

// The statistics name no version, and only OCaml 4 has chunks.
std::optional<Sketch> sketch_of(std::span<const Tally> statistics, std::span<const Model> models) {
  Result totals;
  auto& counts = totals.counts;
  counts = {0, 0, {}, 0, 0, 0, 0, {}};
  totals.tree.processes = 0;
  bool has_chunks = false;
  for (const Tally& block : statistics) {
    if (!statistic(block, "allocated_words")) continue;
    const auto number = [&](std::string_view name) { return statistic(block, name).value_or(0); };
    ++*totals.tree.processes;
    *counts.minor_collections += number("minor_collections");
    *counts.major_collections += number("major_collections");
    *counts.compactions += number("compactions");
    *counts.allocated_bytes += number("allocated_words") * word_size.real();
    *counts.promoted_bytes += number("promoted_words") * word_size.real();
    counts.peak_heap_bytes =
        std::max(*counts.peak_heap_bytes, number("top_heap_words") * word_size.real());
    has_chunks |= statistic(block, "heap_chunks").has_value();
  }
  if (totals.tree.processes == 0.0) return {};
  const Model& model =
      *std::ranges::find(models, has_chunks ? "ocaml-4.14" : "ocaml-5.3", &Model::name);
  return Sketch{&model, usage_from_environment(model), totals};
}

// The constants are least-squares fits to the stored runs of the development programs.
Result guess_from(const Result& run, const Settings& changes) {
  constexpr double promotion_power = -0.1, heap_power = 0.55;
  constexpr double per_promoted_byte = 1e-9, per_marked_byte = 0.5e-9, per_touched_byte = 0.86e-9,
                   per_uncached_byte = 2.7e-12;
  Result it = run;
  it.settings = overlaid(run.settings, changes);
  const auto& counts = run.counts;
  const double processes = run.tree.processes.value_or(1);
  const auto value = [](const Result& of, const char* name) {
    return static_cast<double>(of.settings.at(name));
  };
  const auto nursery = [&](const Result& of) { return value(of, "s") * word_size.real(); };
  const auto touched = [&](const Result& of) {
    return std::min(nursery(of), *counts.allocated_bytes / processes);
  };
  const auto promoted = [&](const Result& of) {
    return *counts.promoted_bytes * std::pow(nursery(of) / nursery(run), promotion_power);
  };
  const auto seconds = [&](const Result& of) {
    return promoted(of) *
               (per_promoted_byte + per_marked_byte * 100 / std::max(value(of, "o"), 1.0)) +
           touched(of) * processes * per_touched_byte +
           *counts.allocated_bytes * std::log2(1 + nursery(of) / (8 << 20)) * per_uncached_byte;
  };
  const double before = *run.time.total_seconds;
  // Where the collector would take nearly all the time, this machine is faster than the fit's.
  it.time.total_seconds =
      before + (seconds(it) - seconds(run)) * std::min(1.0, 0.8 * before / seconds(run));

  const double peak = *run.memory.peak_resident_bytes;
  const double at_once =
      std::clamp(std::floor(peak / (*counts.peak_heap_bytes + touched(run))), 1.0, processes);
  const double heaps = std::min(*counts.peak_heap_bytes * at_once, 0.95 * peak);
  const double room = (100 + value(it, "o")) / (100 + value(run, "o"));
  const auto memory = [&](double growth, double young) {
    return std::max(peak + heaps * (growth - 1) + at_once * (young - touched(run)), peak / 4);
  };
  it.memory.peak_resident_bytes = memory(std::pow(room, heap_power), touched(it));
  it.memory.steady_resident_bytes =
      std::max(memory(room, nursery(it)), *it.memory.peak_resident_bytes);
  it.counts.minor_collections = *counts.allocated_bytes / nursery(it);
  it.counts.promoted_bytes = promoted(it);
  it.counts.peak_heap_bytes = *counts.peak_heap_bytes * std::pow(room, heap_power);
  return it;
}

}  // namespace gcsim::ocaml
