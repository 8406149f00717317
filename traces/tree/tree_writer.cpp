#include "traces/tree/tree_writer.hpp"

#include "traces/warnings.hpp"

namespace gcsim {
namespace {

// A chunk's checksum depends on its offset, which stays the same.
Branch write_alone(const std::filesystem::path& path, const Branch& branch, const Trunk& trunk) {
  TraceSummary summary = branch.summary;
  trunk.add_to(summary.ending);
  ChunkWriter file(path);
  file.file().copy(ChunkReader(branch.trace).other_chunks());
  file.finish(to_json_text(summary));
  return {{path, 0, file.size()}, branch.header, summary};
}

TraceSummary totals_of(std::span<const Branch> branches, const Branch& main, const Trunk& trunk) {
  TraceSummary sum;
  TraceEnding& ending = sum.ending;
  copy_traits(main.summary.ending, ending);
  if (ending.window) ending.window->warm_up = {};
  ending.pace.clear();
  ending.domains.clear();
  ending.end = trunk.end;
  trunk.add_to(ending);
  ending.complete = trunk.end.cause < RunEnd::signal;
  if (!ending.complete) ending.warnings.push_back(warning::incomplete_trace(trunk.end.text()));
  if (trunk.end.status != 0) ending.warnings.push_back(warning::recorded_failure(trunk.end.text()));
  sum.each_alone = trunk.each_alone;
  sum.bystanders = trunk.bystanders;
  for (const Branch& it : branches) {
    TraceEnding own = it.summary.ending;
    forget_end(own);
    sum.epochs += it.summary.epochs;
    sum.objects += it.summary.objects;
    sum.young_bytes += it.summary.young_bytes - it.summary.warm_up();
    sum.direct_bytes += it.summary.own_direct_bytes();
    ending.mutator_seconds = ending.mutator_seconds.value_or(0) + own.mutator_seconds.value_or(0);
    ending.complete &= own.complete;
    ending.steering = std::max(ending.steering, own.steering);
    ending.threads_interleave |= own.threads_interleave || !own.domains.empty();
    add_new(ending.warnings, own.warnings);
  }
  return sum;
}

}  // namespace

void Trunk::add_to(TraceEnding& ending) const {
  ending.others = others;
  add_new(ending.warnings, warnings);
}

Branch write_tree(const std::filesystem::path& path, std::span<const Branch> branches,
                  const Trunk& trunk) {
  if (branches.size() == 1) return write_alone(path, branches.front(), trunk);
  std::vector<Allocator> allocators(branches.size());
  std::ranges::transform(branches, allocators.begin(), &Branch::allocator);
  const Branch& main = branches[main_process(allocators)];
  TraceSummary summary = totals_of(branches, main, trunk);
  ChunkWriter file(path, tree_format_version);
  file.write(to_json_text(main.header));
  for (const Branch& it : branches) {
    TreeMember& place = summary.members.emplace_back(it.place);
    place.offset = file.size();
    file.file().copy(it.trace);
    place.size = file.size() - place.offset;
  }
  file.finish(to_json_text(summary));
  return {{path, 0, file.size()}, main.header, summary};
}

void join_recordings(const std::filesystem::path& path, std::span<const TraceFile> recordings) {
  const TraceSummary& first = recordings.front().summary();
  Trunk trunk{first.ending.end, first.ending.others};
  if (trunk.others) trunk.others->cpu_seconds.clear();
  std::vector<Branch> branches;
  double start = 0;
  for (const TraceFile& recording : recordings) {
    const TraceSummary& summary = recording.summary();
    const std::vector<TraceFile> members = recording.members();
    const std::size_t earlier = branches.size();
    double end = start;
    for (std::size_t i = 0; i < members.size(); ++i) {
      TreeMember place = recording.is_tree() ? summary.members[i] : TreeMember{};
      place.from += start;
      end = std::max(end, place.to += start);
      if (place.parent) *place.parent += earlier;
      branches.push_back({members[i].part(), members[i].header(), members[i].summary(), place});
    }
    for (const auto [from, to, peak] : summary.bystanders) {
      trunk.bystanders.push_back({start + from, start + to, peak});
      end = std::max(end, start + to);
    }
    start = end + 1;
    trunk.each_alone |= summary.each_alone;
    if (const auto& others = summary.ending.others; others && trunk.others)
      *trunk.others += *others;
  }
  write_tree(path, branches, trunk);
}

}  // namespace gcsim
