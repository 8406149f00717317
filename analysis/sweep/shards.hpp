// Spreading a sweep over processes, and putting their results together.
#pragma once

#include <span>

#include "analysis/sweep/sweep.hpp"

namespace gcsim {

// Of "2/8". Throws UsageError.
Shard parse_shard(const std::string& text);
// Absent outside a Slurm job array. Throws UsageError if the array has gaps.
std::optional<Shard> slurm_shard();

std::string shard_document(const Sweep& sweep, Shard shard, const std::vector<Point>& points);

struct MergedShards {
  SweepRequest request;
  std::vector<std::string> digests;  // of the traces
  std::vector<Point> points;
};

// They must be all the shards of one sweep, in any order.
MergedShards merge_shards(std::span<const std::string> files);

}  // namespace gcsim
