#include "analysis/results/result_json.hpp"

#include <cmath>

#include "traces/circumstances.hpp"
#include "traces/command_line.hpp"

namespace gcsim {
namespace {

Json number(double value, Measure measure) {
  if (measure == Measure::count || measure == Measure::bytes) return std::llround(value);
  return value;
}

void put_tally(Json& out, const char* section, const char* key, const Tally& tally,
               Measure measure) {
  for (const auto& [name, value] : tally) out[section][key][name] = number(value, measure);
}

Tally get_tally(const Json& in, const char* section, const char* key) {
  Tally tally;
  if (!in.contains(section) || !in[section].contains(key)) return tally;
  for (const auto& [name, value] : in[section][key].items())
    tally.emplace_back(name, value.get<double>());
  return tally;
}

void put_figures(Json& out, const Result& result) {
  for (const FigureSpec& spec : figure_specs()) {
    Json& section = out[spec.section_name()];
    if (section.is_null()) section = Json::object();
    if (const Figure figure = spec.of(result))
      section[std::string(spec.key)] = number(*figure, spec.measure);
  }
}

void get_figures(const Json& in, Result& result) {
  for (const FigureSpec& spec : figure_specs()) {
    const auto section = in.find(spec.section_name());
    if (section == in.end() || !section->contains(std::string(spec.key))) continue;
    const Json& value = section->at(std::string(spec.key));
    if (!value.is_number() || value < 0 || value > (spec.measure == Measure::share ? 1 : 1e18)) {
      throw Error("{} is not a possible value for {}", value.dump(), spec.path());
    }
    spec.of(result) = value.get<double>();
  }
}

void put_extent(Json& out, const Result& result) {
  put_circumstances(out, result);
  for (const auto& [name, count] : result.watched) out["watched"][name] = std::llround(count);
  if (!result.window) return;
  out["window"] = {{"after_seconds", result.window->after_seconds},
                   {"seconds", result.window->seconds},
                   {"heap_still_grows", result.window->heap_still_grows}};
  if (const Figure rate = result.bytes_per_second())
    out["window"]["allocated_bytes_per_second"] = std::llround(*rate);
  if (result.counts.allocated_bytes > 0.0 && result.time.gc_seconds) {
    out["window"]["gc_seconds_per_byte"] =
        *result.time.gc_seconds / std::max(std::round(*result.counts.allocated_bytes), 1.0);
  }
}

void get_extent(const Json& in, Result& result) {
  get_circumstances(in, result);
  const Json watched = in.value("watched", Json::object());
  for (const auto& [name, count] : watched.items())
    result.watched.emplace_back(name, count.get<double>());
  if (!in.contains("window")) return;
  const Json& window = in["window"];
  result.window = {window.at("after_seconds"), window.at("seconds"), window.at("heap_still_grows")};
}

Json parts_json(const std::vector<Result::Part>& parts) {
  Json all = Json::array();
  for (const auto& [name, result] : parts) {
    Json figures;
    put_figures(figures, result);
    all.push_back({{"name", name}, {"counts", figures["counts"]}, {"time", figures["time"]}});
  }
  return all;
}

std::vector<Result::Part> get_parts(const Json& in, const char* key) {
  std::vector<Result::Part> parts;
  for (const Json& part : in.value(key, Json::array())) {
    get_figures(part, parts.emplace_back(Result::Part{part.at("name"), {}}).result);
  }
  return parts;
}

}  // namespace

Json to_json(const Result& result) {
  Json out{{"schema", result_schema},
           {"kind", result.kind == Result::Kind::predicted ? "predicted" : "measured"},
           {"model", result.model},
           {"command", result.command},
           {"settings", Json::object()}};
  if (!result.arguments_digest.empty()) out["arguments_digest"] = result.arguments_digest;
  for (const auto& [name, value] : result.settings) out["settings"][name] = value;
  out["set_by_program"] = result.set_by_program;
  if (result.engine != Result::Engine::none) out["engine"] = result.engine_name();
  if (result.out_of_memory) out["out_of_memory"] = true;
  if (result.near_out_of_memory) out["near_out_of_memory"] = true;
  put_extent(out, result);
  put_figures(out, result);
  if (out["tree"].empty()) out.erase("tree");
  if (const Figure share = result.cpu_share()) out["cpu_share"] = *share;
  put_tally(out, "causes", "minor", result.minor_causes, Measure::count);
  put_tally(out, "causes", "major", result.major_causes, Measure::count);
  put_tally(out, "work", "units", result.work_units, Measure::count);
  put_tally(out, "profile", "seconds", result.activity_seconds, Measure::seconds);
  if (result.runs > 0) out["runs"] = result.runs;
  for (const auto& [path, spread] : result.spread) out["spread"][path] = spread;
  if (!result.domains.empty()) out["domains"] = parts_json(result.domains);
  out["phases"] = parts_json(result.phases);
  put_warnings(out, result.warnings);
  return out;
}

Result result_from_json(const Json& in) {
  const std::string kind = in.value("kind", "");
  if (kind != "predicted" && kind != "measured") throw Error("not a gcsim result");
  check_schema(in, result_schema);
  Result result;
  result.kind = kind == "predicted" ? Result::Kind::predicted : Result::Kind::measured;
  const auto* engine = std::ranges::find(Result::engine_names, in.value("engine", ""));
  if (engine != Result::engine_names.end())
    result.engine = static_cast<Result::Engine>(engine - Result::engine_names.begin());
  result.out_of_memory = in.value("out_of_memory", false);
  result.near_out_of_memory = in.value("near_out_of_memory", false);
  result.model = in.value("model", "");
  result.command = in.value("command", result.command);
  result.arguments_digest = in.value("arguments_digest", "");
  screen_command(result.command, result.arguments_digest, Arguments::hide);
  const Json settings = in.value("settings", Json::object());
  for (const auto& [name, value] : settings.items()) {
    if (!value.is_number_unsigned()) throw Error("setting {} is not a whole number", name);
    result.settings[name] = value.get<std::uint64_t>();
  }
  get_extent(in, result);
  get_figures(in, result);
  result.phases = get_parts(in, "phases");
  result.domains = get_parts(in, "domains");
  result.minor_causes = get_tally(in, "causes", "minor");
  result.major_causes = get_tally(in, "causes", "major");
  result.work_units = get_tally(in, "work", "units");
  result.activity_seconds = get_tally(in, "profile", "seconds");
  result.set_by_program = in.value("set_by_program", result.set_by_program);
  result.runs = in.value("runs", result.runs);
  const Json spread = in.value("spread", Json::object());
  for (const auto& [path, value] : spread.items()) result.spread[path] = value.get<double>();
  result.warnings = get_warnings(in);
  return result;
}

Json to_json(const std::vector<Result>& results) {
  if (results.size() == 1) return to_json(results.front());
  Json out{{"schema", result_schema}, {"points", Json::array()}};
  for (const Result& result : results) out["points"].push_back(to_json(result));
  return out;
}

std::vector<Result> results_from_json(const Json& in) {
  // A tuning's points are predictions, and its runs are a measurement like any other.
  const char* key = in.contains("measured") ? "measured" : "points";
  if (!in.contains(key)) return {result_from_json(in)};
  std::vector<Result> results;
  for (const Json& point : in[key]) results.push_back(result_from_json(point));
  if (results.empty()) throw Error("it has no points");
  return results;
}

std::vector<Result> load_results(const std::filesystem::path& path) {
  return read_json_file(path, results_from_json);
}

}  // namespace gcsim
