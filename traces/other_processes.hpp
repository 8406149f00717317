// The JSON form of a command's other processes, which traces and results share.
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

inline OtherProcesses others_from_json(const Json& in) {
  OtherProcesses others{in.at("cpu_seconds"),
                        Bytes{in.at("most_resident_bytes").get<std::uint64_t>()},
                        in.value("only_its_own", false), in.value("still_working", false)};
  for (const auto& [name, seconds] : others.cpu_seconds) {
    if (!(seconds >= 0 && seconds < 1e12)) throw Error("{} is not a possible CPU time", seconds);
  }
  return others;
}

}  // namespace gcsim
