#include "traces/metadata.hpp"

#include <fmt/chrono.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>

#include "traces/circumstances.hpp"
#include "traces/error.hpp"
#include "traces/stored_warnings.hpp"
#include "traces/warnings.hpp"

namespace gcsim {
namespace {

using nlohmann::json;

// A command line is bytes, and need not be UTF-8.
std::string dump(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

template <class Read>
auto parse(std::string_view text, std::string_view part, Read read) {
  try {
    return read(json::parse(text));
  } catch (const json::exception& error) {
    throw Error("its {} is damaged: {}", part, error.what());
  }
}

constexpr std::array self_tuning_names{"never", "always", "unless_environment_does"};
constexpr std::array steering_names{"none", "watches", "acts"};

// The first name is the default. One that a later release added is taken as `cautious`.
template <class Choice>
Choice get_choice(const json& in, const char* key, std::span<const char* const> names,
                  Choice cautious) {
  const auto found = std::ranges::find(names, in.value(key, names.front()));
  return found == names.end() ? cautious : static_cast<Choice>(found - names.begin());
}

// They end up in a line that is pasted into a shell.
std::string get_options(const json& in) {
  std::string options = in.value("options", "");
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view(",=:_-").find(c) != std::string_view::npos;
  };
  if (!std::ranges::all_of(options, plain))
    throw Error("its summary is damaged: {} is not a list of options", in["options"].dump());
  return options;
}

void put_shares(json& out, const char* where, const UnwrittenShares& shares) {
  for (std::size_t bits = 0; bits < shares.by_size.size(); ++bits) {
    if (shares.by_size[bits] > 0) out["unwritten"][where].push_back({bits, shares.by_size[bits]});
  }
}

UnwrittenShares get_shares(const json& in, const char* where) {
  UnwrittenShares shares;
  for (const json& entry : in.value("unwritten", json::object()).value(where, json::array())) {
    const auto [bits, share] = entry.get<std::pair<std::size_t, double>>();
    if (bits > 48 || !(share >= 0 && share <= 1))
      throw Error("its summary is damaged: {} is not a size and a share", entry.dump());
    shares.by_size[bits] = share;
  }
  return shares;
}

double get_seconds(const json& in, const char* key) {
  const auto seconds = in.at(key).get<double>();
  if (!(seconds >= 0 && seconds < 1e12)) throw Error("its summary is damaged: {} is no time", key);
  return seconds;
}

void put_extent(json& out, const TraceEnding& ending) {
  put_circumstances(out, ending);
  if (const auto& window = ending.window) {
    out["window"] = {{"after_seconds", window->after_seconds},
                     {"seconds", window->seconds},
                     {"warm_up_bytes", window->warm_up.count},
                     {"peak_before_bytes", window->peak_before.count}};
  }
  for (const DomainTotals& it : ending.domains) {
    out["domains"].push_back({{"allocated_bytes", it.allocated.count},
                              {"kept_bytes", it.kept.count},
                              {"mutator_seconds", it.mutator_seconds}});
  }
}

void get_extent(const json& in, TraceEnding& ending) {
  const auto bytes = [](const json& from, const char* key) {
    return Bytes{from.at(key).get<std::uint64_t>()};
  };
  get_circumstances(in, ending);
  if (tells_of_unseen_end(ending.warnings)) ending.end.cause = RunEnd::unseen;
  if (in.contains("window")) {
    const json& it = in["window"];
    ending.window = {get_seconds(it, "after_seconds"), get_seconds(it, "seconds"),
                     bytes(it, "warm_up_bytes"),
                     Bytes{it.value("peak_before_bytes", std::uint64_t{0})}};
  }
  for (const json& it : in.value("domains", json::array())) {
    ending.domains.push_back({bytes(it, "allocated_bytes"), bytes(it, "kept_bytes"),
                              get_seconds(it, "mutator_seconds")});
  }
}

void put_family(json& out, const TraceSummary& summary) {
  const TraceEnding& ending = summary.ending;
  if (ending.is_fork) out["fork"] = true;
  if (ending.file_memory > Bytes{}) out["file_memory_bytes"] = ending.file_memory.count;
  if (!ending.recording.empty()) out["recording"] = ending.recording;
  if (const auto& it = summary.inherited)
    out["inherited"] = {{"young_bytes", it->young.count}, {"direct_bytes", it->direct.count}};
  if (summary.each_alone) out["each_alone"] = true;
  for (const Bystander& it : summary.bystanders)
    out["bystanders"].push_back(
        {{"from_seconds", it.from}, {"to_seconds", it.to}, {"peak_bytes", it.peak.count}});
  for (const TreeMember& it : summary.members) {
    json& member = out["processes"].emplace_back(json{{"offset", it.offset},
                                                      {"size", it.size},
                                                      {"from_seconds", it.from},
                                                      {"to_seconds", it.to}});
    if (it.parent) member.update({{"parent", *it.parent}, {"parent_progress", it.parent_progress}});
  }
}

void get_family(const json& in, TraceSummary& summary) {
  summary.ending.is_fork = in.value("fork", false);
  summary.ending.file_memory = Bytes{in.value("file_memory_bytes", std::uint64_t{0})};
  summary.ending.recording = in.value("recording", "");
  if (in.contains("inherited")) {
    const auto part = [&](const char* key, Bytes whole) {
      return std::min(Bytes{in["inherited"].at(key).get<std::uint64_t>()}, whole);
    };
    summary.inherited = {part("young_bytes", summary.young_bytes),
                         part("direct_bytes", summary.direct_bytes)};
  }
  summary.each_alone = in.value("each_alone", false);
  for (const json& it : in.value("bystanders", json::array())) {
    const double from = get_seconds(it, "from_seconds");
    summary.bystanders.push_back({from, std::max(from, get_seconds(it, "to_seconds")),
                                  Bytes{it.at("peak_bytes").get<std::uint64_t>()}});
  }
  for (const json& it : in.value("processes", json::array())) {
    TreeMember member{it.at("offset"), it.at("size"), get_seconds(it, "from_seconds"),
                      get_seconds(it, "to_seconds")};
    if (it.contains("parent")) member.parent = it["parent"].get<std::size_t>();
    member.parent_progress = std::clamp(it.value("parent_progress", 0.0), 0.0, 1.0);
    if (member.parent >= summary.members.size() || member.to < member.from)
      throw Error("its summary is damaged: {} is no place for a process", it.dump());
    summary.members.push_back(member);
  }
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name"))
      return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return "unknown";
}

}  // namespace

Origin Origin::here() {
  static const std::string machine = cpu_name();
  return {machine, fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)))};
}

void forget_end(TraceEnding& ending) {
  const bool gave_up = !cause_of_giving_up(ending).empty();
  std::erase_if(ending.warnings, [&](const Warning& it) {
    return it.code == warning::recorded_failure.code ||
           (it.code == warning::incomplete_trace.code && !gave_up);
  });
  ending.complete = !gave_up;
  ending.end = {ending.window ? RunEnd::window : RunEnd::exit};
  ending.others.reset();
}

bool is_crash(int signal_number) {
  return std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}, signal_number) >
         0;
}

std::string RunEnd::text() const {
  if (status != 0) return fmt::format("the program failed with status {}", status);
  if (cause != signal) return "the program was killed, or left by exec or _exit";
  return fmt::format("the program was ended by signal {} ({})", signal_number,
                     strsignal(signal_number));
}

std::string_view cause_of_giving_up(const TraceEnding& ending) {
  const Warning* it = warning::incomplete_trace.in(ending.warnings);
  if (it == nullptr || it->arguments.empty() || ending.end.cause >= RunEnd::signal) return "";
  return it->arguments.front();
}

std::string to_json_text(const TraceHeader& header) {
  json out = {
      {"runtime", header.runtime}, {"command", header.command}, {"settings", header.settings}};
  for (const std::string_view name : extension_names)
    out["extensions"].push_back({{"name", name}, {"required", false}});
  if (!header.arguments_digest.empty()) out["arguments_digest"] = header.arguments_digest;
  return dump(out);
}

std::string to_json_text(const TraceSummary& summary) {
  const TraceEnding& ending = summary.ending;
  json out = {{"epochs", summary.epochs},
              {"objects", summary.objects},
              {"young_bytes", summary.young_bytes.count},
              {"direct_bytes", summary.direct_bytes.count},
              {"complete", ending.complete}};
  Json warnings = Json::object();
  put_warnings(warnings, ending.warnings);
  out.update(json(warnings));
  if (!ending.recorder.empty()) out["recorder"] = ending.recorder;
  if (ending.mutator_seconds) out["mutator_seconds"] = *ending.mutator_seconds;
  if (ending.other_memory) out["other_memory_bytes"] = ending.other_memory->count;
  if (ending.self_tuning != SelfTuning::never)
    out["self_tuning"] = self_tuning_names.at(static_cast<std::size_t>(ending.self_tuning));
  if (ending.steering != Steering::none)
    out["steering"] = steering_names.at(static_cast<std::size_t>(ending.steering));
  if (!ending.pace.empty()) out["pace"] = ending.pace;
  if (!ending.options.empty()) out["options"] = ending.options;
  if (ending.threads_interleave) out["threads_interleave"] = true;
  put_extent(out, ending);
  put_family(out, summary);
  put_shares(out, "heap", ending.unwritten.heap);
  put_shares(out, "off_heap", ending.unwritten.off_heap);
  return dump(out);
}

TraceHeader parse_trace_header(std::string_view text) {
  return parse(text, "header", [](const json& in) {
    TraceHeader header;
    in.at("runtime").get_to(header.runtime);
    in.at("command").get_to(header.command);
    in.at("settings").get_to(header.settings);
    header.arguments_digest = in.value("arguments_digest", "");
    return header;
  });
}

Extensions parse_extensions(std::string_view header) {
  return parse(header, "header", [](const json& in) {
    Extensions extensions;
    for (const json& it : in.value("extensions", json::array())) {
      const auto* known = std::ranges::find(extension_names, it.at("name").get<std::string>());
      if (known != extension_names.end()) {
        extensions.places.at(known - extension_names.begin()) = extensions.count;
      } else if (it.at("required").get<bool>()) {
        throw Error("it needs a later gcsim, which knows the extension {}", dump(it["name"]));
      }
      ++extensions.count;
    }
    return extensions;
  });
}

TraceSummary parse_trace_summary(std::string_view text) {
  return parse(text, "summary", [](const json& in) {
    TraceSummary summary;
    TraceEnding& ending = summary.ending;
    in.at("epochs").get_to(summary.epochs);
    in.at("objects").get_to(summary.objects);
    in.at("young_bytes").get_to(summary.young_bytes.count);
    in.at("direct_bytes").get_to(summary.direct_bytes.count);
    in.at("complete").get_to(ending.complete);
    ending.warnings = get_warnings(in);
    ending.recorder = in.value("recorder", ending.recorder);
    if (in.contains("mutator_seconds"))
      ending.mutator_seconds = in["mutator_seconds"].get<double>();
    if (in.contains("other_memory_bytes")) {
      ending.other_memory = Bytes{in["other_memory_bytes"].get<std::uint64_t>()};
    }
    ending.unwritten = {get_shares(in, "heap"), get_shares(in, "off_heap")};
    ending.self_tuning = get_choice(in, "self_tuning", self_tuning_names, SelfTuning::always);
    ending.steering = get_choice(in, "steering", steering_names, Steering::acts);
    ending.pace = in.value("pace", ending.pace);
    if (!std::ranges::is_sorted(ending.pace) ||
        (!ending.pace.empty() && (ending.pace.front() < 0 || ending.pace.back() > 1e9)))
      throw Error("its summary is damaged: the times of its pace must rise");
    ending.options = get_options(in);
    ending.threads_interleave = in.value("threads_interleave", false);
    get_extent(in, ending);
    get_family(in, summary);
    return summary;
  });
}

}  // namespace gcsim
