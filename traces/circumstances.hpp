// The JSON that traces and results share: how a run ended, where, and beside what.
#pragma once

#include "traces/json_file.hpp"
#include "traces/metadata.hpp"

namespace gcsim {

inline Json to_json(const OtherProcesses& others) {
  Json out{{"cpu_seconds", others.cpu_seconds},
           {"most_resident_bytes", others.most_resident.count}};
  if (others.only_its_own) out["only_its_own"] = true;
  if (others.still_working) out["still_working"] = true;
  return out;
}

// Of a TraceEnding or a Result.
template <class Document, class Run>
void put_circumstances(Document& out, const Run& run) {
  if (run.end.cause != RunEnd::exit) out["ended_by"] = run_end_names.at(run.end.cause);
  if (run.end.cause == RunEnd::signal) out["signal"] = run.end.signal_number;
  if (run.end.status != 0) out["exit_status"] = run.end.status;
  if (!run.origin.date.empty())
    out.update({{"machine", run.origin.machine}, {"date", run.origin.date}});
  if (run.others) out["others"] = to_json(*run.others);
}

inline OtherProcesses others_from_json(const Json& in) {
  OtherProcesses others{in.at("cpu_seconds"),
                        Bytes{in.at("most_resident_bytes").get<std::uint64_t>()},
                        in.value("only_its_own", false), in.value("still_working", false)};
  for (const auto& [name, seconds] : others.cpu_seconds) {
    if (!(seconds >= 0 && seconds < 1e12)) throw Error("{} is not a possible CPU time", seconds);
  }
  return others;
}

// A cause that a later release added is taken as unseen.
template <class Document, class Run>
void get_circumstances(const Document& in, Run& run) {
  const auto cause =
      std::ranges::find(run_end_names, in.value("ended_by", "exit")) - run_end_names.begin();
  run.end = {static_cast<RunEnd::Cause>(std::min<std::ptrdiff_t>(cause, RunEnd::unseen)),
             in.value("signal", 0), in.value("exit_status", 0)};
  run.origin = {in.value("machine", ""), in.value("date", "")};
  if (in.contains("others")) run.others = others_from_json(in["others"]);
}

}  // namespace gcsim
