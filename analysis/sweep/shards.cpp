#include "analysis/sweep/shards.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "analysis/results/grid.hpp"
#include "analysis/results/result_json.hpp"

namespace gcsim {
namespace {

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return {};
  return number;
}

bool possible(Shard shard) {
  return shard.number >= 1 && shard.number <= shard.count && shard.count <= max_grid_points;
}

Shard shard_from_parts(std::string_view text, std::string_view separator) {
  const std::size_t found = text.find(separator);
  if (found == std::string_view::npos) return {0, 0};
  return {whole_number(text.substr(0, found)).value_or(0),
          whole_number(text.substr(found + separator.size())).value_or(0)};
}

// One whose file is in the current directory, and is not one of `count`.
std::optional<Shard> shard_of_another_split(std::size_t count) {
  constexpr std::string_view prefix = "sweep-";
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(".", unreadable)) {
    const std::string stem = entry.path().stem();
    if (!stem.starts_with(prefix) || entry.path().extension() != ".json") continue;
    const Shard shard = shard_from_parts(stem.substr(prefix.size()), "-of-");
    if (possible(shard) && shard.count != count) return shard;
  }
  return {};
}

std::string rerun_advice(const std::string& count) {
  return fmt::format(
      "To rerun tasks of an array 1-{0}, give --shard $SLURM_ARRAY_TASK_ID/{0}; if it began at 0, "
      "--shard $((SLURM_ARRAY_TASK_ID+1))/{0}",
      count);
}

Result part_from_json(const Json& in) {
  Result result = result_from_json(in);
  for (const char* key : {"total_seconds", "gc_share_high", "minor_seconds", "major_seconds",
                          "mutator_seconds", "gc_share", "peak_resident_bytes", "max_seconds"}) {
    if (!figure_spec(key).of(result)) throw Error("a point has no {}", key);
  }
  return result;
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const Shard shard = shard_from_parts(text, "/");
  if (!possible(shard)) throw UsageError("--shard {}: expected K/N, with K from 1 to N", text);
  return shard;
}

std::string shard_file_name(Shard shard) {
  return fmt::format("sweep-{}-of-{}.json", shard.number, shard.count);
}

std::optional<Shard> slurm_shard() {
  const auto variable = [](std::string_view name) {
    const char* value = std::getenv(fmt::format("SLURM_ARRAY_TASK_{}", name).c_str());
    return whole_number(value == nullptr ? "" : value);
  };
  const std::optional<std::size_t> id = variable("ID");
  if (!id) return {};
  const std::size_t count = variable("COUNT").value_or(0);
  const std::size_t first = variable("MIN").value_or(0);
  const std::size_t last = first + count - 1;
  const Shard shard{*id - first + 1, count};
  const std::optional<Shard> earlier = shard_of_another_split(count);
  if (count < 2 || first > 1 || !possible(shard) || variable("STEP").value_or(1) != 1 ||
      variable("MAX").value_or(last) != last) {
    throw UsageError(
        "the Slurm job array is not a whole range such as 1-8 or 0-7, so the number of shards is "
        "unknown. {}. For the whole sweep, give --shard none",
        rerun_advice(earlier ? std::to_string(earlier->count) : "N"));
  }
  // Tasks 1-3 of an array of eight look like an array of three.
  if (earlier) {
    throw UsageError(
        "the Slurm job array has {} tasks, but {} is here. {}. To start anew, remove the earlier "
        "shards",
        count, shard_file_name(*earlier), rerun_advice(std::to_string(earlier->count)));
  }
  return shard;
}

std::string shard_document(const Sweep& sweep, Shard shard, const std::vector<Point>& points) {
  Json out{{"schema", result_schema},
           {"kind", "shard"},
           {"shard", shard.number},
           {"sweep",
            {{"shards", shard.count},
             {"size", sweep.size()},
             {"digests", sweep.digests()},
             {"request", to_json(sweep.request())}}},
           {"points", Json::array()}};
  for (const Point& point : points) {
    for (const Result& part : point.parts) out["points"].push_back(to_json(part));
  }
  return pretty(out);
}

MergedShards merge_shards(std::span<const std::string> files) {
  MergedShards merged;
  Json sweep;
  std::vector<bool> seen;
  const auto add = [&](const Json& in) {
    if (in.value("kind", "") != "shard") throw Error("not a shard of a sweep");
    check_schema(in, result_schema);
    const Shard shard{in.at("shard").get<std::size_t>(),
                      in.at("sweep").at("shards").get<std::size_t>()};
    const auto size = in["sweep"].at("size").get<std::size_t>();
    if (!possible(shard) || size > max_grid_points)
      throw Error("its shard or its size is impossible");
    if (seen.empty()) {
      sweep = in["sweep"];
      merged = {request_from_json(sweep.at("request")), sweep.at("digests"),
                std::vector<Point>(size)};
      seen.resize(shard.count);
    }
    if (in["sweep"] != sweep) {
      throw Error("it is of another sweep than {}: traces, options and --profile must be the same",
                  files.front());
    }
    if (seen[shard.number - 1]) throw Error("shard {} was given before", shard.number);
    seen[shard.number - 1] = true;
    std::size_t next = 0;
    for (std::size_t i = shard.number - 1; i < size; i += shard.count) {
      while (merged.points[i].parts.size() < merged.request.traces.size()) {
        merged.points[i].parts.push_back(part_from_json(in.at("points").at(next++)));
      }
    }
  };
  for (const std::string& file : files) read_json_file(file, add);
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (!seen[i]) missing.push_back(i + 1);
  }
  if (!missing.empty())
    throw Error("of {} shards, these are missing: {}", seen.size(), fmt::join(missing, ", "));
  return merged;
}

}  // namespace gcsim
