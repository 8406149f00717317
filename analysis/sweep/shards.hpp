// Spreading a sweep over processes, and putting their results together.
#pragma once

#include <span>

#include "analysis/sweep/sweep.hpp"

namespace gcsim {

// Of "2/8". Throws UsageError.
Shard parse_shard(const std::string& text);
// Where a shard goes by default: "sweep-2-of-8.json".
std::string shard_file_name(Shard shard);
// Absent outside a Slurm job array. Throws UsageError if the array may be part of an earlier one,
// because Slurm does not tell a rerun how large that was.
std::optional<Shard> slurm_shard();

std::string shard_document(const Sweep& sweep, Shard shard, const std::vector<Point>& points);

struct MergedShards {
  SweepPlan request;
  std::vector<std::string> digests;  // of the traces
  std::vector<Point> points;
};

// They must be all the shards of one sweep, in any order.
MergedShards merge_shards(std::span<const std::string> files);

}  // namespace gcsim
