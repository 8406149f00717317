#include "sim/machine/profile.hpp"

#include <cstdlib>

#include "sim/default_profile_json.hpp"
#include "traces/json_file.hpp"

namespace gcsim {
namespace {

constexpr int profile_schema = 1;
constexpr std::array<const char*, 3> level_names{"l1", "l2", "l3"};

double cost(const Json& value, std::string_view name) {
  const auto number = value.get<double>();
  if (!(number >= 0 && number <= 1e12)) throw Error("{} must be from 0 to 1e12", name);
  return number;
}

template <class Names, class Projection = std::identity>
std::size_t position(const Names& names, const std::string& name, Projection projection = {}) {
  const auto found = std::ranges::find(names, name, projection);
  if (found == names.end()) throw Error("there is no cost named '{}'", name);
  return static_cast<std::size_t>(found - names.begin());
}

void read_work(const Json& in, const char* key, WorkPrices& prices) {
  if (!in.contains(key)) return;
  for (const auto& [name, value] : in[key].items()) {
    prices[position(work_units, name, &WorkUnit::name)] = cost(value, name);
  }
}

void read_stalls(const Json& in, StallPrices& prices) {
  for (const auto& [activity, stalls] : in.items()) {
    for (const auto& [name, value] : stalls.items()) {
      prices[position(activity_names, activity)][position(stall_names, name)] = cost(value, name);
    }
  }
}

void read_named(const Json& in, const char* key, RecorderPrices& prices) {
  if (!in.contains(key)) return;
  for (const auto& [name, value] : in[key].items()) prices[name] = cost(value, name);
}

constexpr std::array<std::pair<const char*, Cycles Latencies::*>, 4> latency_names{
    {{"l2", &Latencies::l2},
     {"l3", &Latencies::l3},
     {"memory", &Latencies::memory},
     {"page_fault", &Latencies::page_fault}}};

void read_latencies(const Json& in, Latencies& latencies) {
  for (const auto& [name, member] : latency_names) {
    if (in.contains(name)) latencies.*member = Cycles{cost(in[name], name)};
  }
}

void read_geometry(const Json& in, MemoryGeometry& geometry) {
  geometry.line.count = in.value("line_bytes", geometry.line.count);
  for (std::size_t level = 0; level < level_names.size(); ++level) {
    CacheGeometry& cache = geometry.caches[level];
    const Json given = in.value(level_names[level], Json::object());
    cache = {Bytes{given.value("bytes", cache.size.count)}, given.value("ways", cache.ways)};
  }
  const Json tlb = in.value("tlb", Json::object());
  geometry.tlb_entries = tlb.value("entries", geometry.tlb_entries);
  geometry.tlb_ways = tlb.value("ways", geometry.tlb_ways);
  geometry.prefetch = in.value("prefetch", geometry.prefetch);
  check(geometry);
}

void read_costs(const Json& in, Costs& costs) {
  costs.calibrated = in.value("calibrated", false);
  if (costs.calibrated || in.contains("probe_cycles"))
    costs.probe = Cycles{cost(in.value("probe_cycles", Json(0)), "probe_cycles")};
  read_named(in, "recorder_cycles", costs.recorder);
  read_named(in, "recorder_cycles_in_mutator", costs.recorder_in_mutator);
  read_work(in, "instructions", costs.instructions.work);
  read_work(in, "cycles", costs.cycles.work);
  read_work(in, "cycles_without_cache", costs.cycles_without_cache.work);
  if (in.contains("stall_cycles")) read_stalls(in["stall_cycles"], costs.cycles.stalls);
}

Profile overlay(Profile profile, const Json& in) {
  if (in.value("kind", "") != "profile") throw Error("not a machine profile");
  check_schema(in, profile_schema);
  profile.machine = in.value("machine", profile.machine);

  if (in.contains("hertz")) profile.hertz = cost(in["hertz"], "hertz");
  if (profile.hertz < 1e6) throw Error("hertz must be at least a million");
  if (in.contains("mutator_cycles_per_word")) {
    profile.mutator_cycles_per_word =
        cost(in["mutator_cycles_per_word"], "mutator_cycles_per_word");
  }
  if (in.contains("geometry")) read_geometry(in["geometry"], profile.geometry);
  if (in.value("maps_upwards", false)) profile.mapping = Mapping::upwards;
  if (in.contains("latency_cycles")) read_latencies(in["latency_cycles"], profile.latencies);
  const Json families = in.value("costs", Json::object());
  for (const auto& [family, costs] : families.items()) {
    if (!profile.families.contains(family)) throw Error("there is no cost named '{}'", family);
    read_costs(costs, profile.families[family]);
  }
  return profile;
}

Json to_json(const WorkPrices& prices) {
  Json out;
  for (std::size_t i = 0; i < prices.size(); ++i) out[std::string(work_units[i].name)] = prices[i];
  return out;
}

Json to_json(const StallPrices& prices) {
  Json out;
  for (std::size_t activity = 0; activity < activities; ++activity) {
    for (std::size_t i = 0; i < stall_kinds; ++i) {
      out[std::string(activity_names[activity])][std::string(stall_names[i])] = prices[activity][i];
    }
  }
  return out;
}

Json to_json(const RecorderPrices& prices) {
  Json out = Json::object();
  for (const auto& [name, price] : prices) out[name] = price;
  return out;
}

Json to_json(const Latencies& latencies) {
  Json out;
  for (const auto& [name, member] : latency_names) out[name] = (latencies.*member).count;
  return out;
}

Json to_json(const MemoryGeometry& geometry) {
  Json out{{"line_bytes", geometry.line.count}};
  for (std::size_t level = 0; level < level_names.size(); ++level) {
    const CacheGeometry& cache = geometry.caches[level];
    out[level_names[level]] = {{"bytes", cache.size.count}, {"ways", cache.ways}};
  }
  out["tlb"] = {{"entries", geometry.tlb_entries}, {"ways", geometry.tlb_ways}};
  out["prefetch"] = geometry.prefetch;
  return out;
}

Json to_json(const Costs& costs) {
  return {{"calibrated", costs.calibrated},
          {"probe_cycles", costs.probe.count},
          {"recorder_cycles", to_json(costs.recorder)},
          {"recorder_cycles_in_mutator", to_json(costs.recorder_in_mutator)},
          {"instructions", to_json(costs.instructions.work)},
          {"cycles", to_json(costs.cycles.work)},
          {"stall_cycles", to_json(costs.cycles.stalls)},
          {"cycles_without_cache", to_json(costs.cycles_without_cache.work)}};
}

void round_numbers(Json& value) {
  if (value.is_number_float()) value = std::round(value.get<double>() * 100) / 100;
  if (value.is_structured()) std::ranges::for_each(value, round_numbers);
}

}  // namespace

Profile default_profile() {
  Profile host;
  host.geometry = usable_geometry();
  const Json shipped = Json::parse(default_profile_json);
  for (const auto& family : shipped.at("costs").items()) host.families[family.key()];
  return overlay(host, shipped);
}

Profile profile_from_json(const Json& in) { return overlay(default_profile(), in); }

Profile load_profile(const std::filesystem::path& path) {
  return read_json_file(path, profile_from_json);
}

Json to_json(const Profile& profile) {
  Json out{{"schema", profile_schema},
           {"kind", "profile"},
           {"machine", profile.machine},
           {"hertz", std::round(profile.hertz)},
           {"geometry", to_json(profile.geometry)},
           {"maps_upwards", profile.mapping == Mapping::upwards},
           {"latency_cycles", to_json(profile.latencies)},
           {"mutator_cycles_per_word", profile.mutator_cycles_per_word}};
  for (const auto& [family, costs] : profile.families) out["costs"][family] = to_json(costs);
  return out;
}

std::string to_json_text(const Profile& profile) {
  Json document = to_json(profile);
  round_numbers(document);
  return pretty(document);
}

std::filesystem::path user_profile_path() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  if (!variable("GCSIM_PROFILE").empty()) return variable("GCSIM_PROFILE");
  const std::filesystem::path config = variable("XDG_CONFIG_HOME");
  return (config.empty() ? variable("HOME") / ".config" : config) / "gcsim" / "profile.json";
}

Profile choose_profile(const std::filesystem::path& path) {
  if (!path.empty()) return load_profile(path);
  std::error_code unreadable;
  const std::filesystem::path saved = user_profile_path();
  return std::filesystem::exists(saved, unreadable) ? load_profile(saved) : default_profile();
}

}  // namespace gcsim
