#include "traces/record/tree_recording.hpp"

#include "traces/warnings.hpp"

namespace gcsim::record {

TreeRecording::TreeRecording(std::filesystem::path output, bool are_named)
    : output_(std::move(output)), are_named_(are_named) {}

std::optional<std::filesystem::path> TreeRecording::path_for(const Channel& channel) const {
  return is_first(channel) && !is_written_in_place(output_) ? std::optional(output_) : std::nullopt;
}

void TreeRecording::add(UnfinishedTrace trace) {
  const Channel& channel = *trace.channel;
  TraceWriter& writer = *trace.writer;
  Branch branch{
      writer.so_far(),
      trace.header,
      writer.summary(),
      {.from = in_seconds(channel.started - start_), .to = in_seconds(trace.ended - start_)}};
  branch.summary.ending = trace.ending;
  if (path_for(channel)) {
    first_ = std::move(trace.writer);
    first_index_ = channel.index;
  } else {
    writer.finish(std::move(trace.ending));
    branch.trace.size = writer.file_size().count;
    if (!spool_) spool_.emplace();
    const std::uint64_t offset = spool_->size();
    spool_->copy(branch.trace);
    branch.trace = spool_->so_far();
    branch.trace.offset = offset;
    branch.trace.size = writer.file_size().count;
  }
  processes_.emplace(channel.index, Process{&channel, std::move(branch), trace.parent_at_start,
                                            trace.parent_at_end});
}

// One line serves one runtime.
std::vector<const Channel*> TreeRecording::chosen() const {
  std::vector<const Process*> all;
  std::vector<Allocator> allocators;
  for (const auto& [index, it] : processes_) {
    all.push_back(&it);
    allocators.push_back(it.branch.allocator());
  }
  const std::size_t main = main_process(allocators);
  std::vector channels{all[main]->channel};
  if (!are_named_ && stands_alone(allocators, main)) return channels;
  for (const Process* it : all) {
    if (it != all[main] && it->branch.header.runtime == all[main]->branch.header.runtime)
      channels.push_back(it->channel);
  }
  return channels;
}

std::vector<Branch> TreeRecording::family_of(std::span<const Channel* const> channels) const {
  std::map<std::uint32_t, std::size_t> places;  // by channel
  for (const Channel* it : channels) places[it->index];
  std::vector<Branch> branches;
  for (auto& [index, place] : places) {
    const Process& it = processes_.at(index);
    place = branches.size();
    TreeMember& own = branches.emplace_back(it.branch).place;
    if (!it.channel->is_fork || !places.contains(it.channel->parent)) continue;
    own.parent = places.at(it.channel->parent);
    const Bytes after_fork = branches[*own.parent].summary.young_bytes - it.parent_at_start;
    own.parent_progress =
        (it.parent_at_end - it.parent_at_start).real() / std::max(after_fork.real(), 1.0);
  }
  return branches;
}

Branch TreeRecording::write(int wait_status, const OtherProcesses& others,
                            std::vector<Bystander> bystanders, const Warnings& warnings) {
  const std::vector<const Channel*> channels = chosen();
  const TraceEnding& main = processes_.at(channels.front()->index).branch.summary.ending;
  for (Bystander& it : bystanders)
    it = {it.from - in_seconds(start_), it.to - in_seconds(start_), it.peak};
  const Trunk trunk{end_of_tree(main.end, main.window.has_value(), wait_status), others, warnings,
                    are_named_, std::move(bystanders)};
  if (first_ && std::ranges::count(channels, first_index_, &Channel::index) > 0) {
    Branch& branch = processes_.at(first_index_).branch;
    if (channels.size() == 1) trunk.add_to(branch.summary.ending);
    first_->finish(branch.summary.ending);
    branch.trace.size = first_->file_size().count;
    if (channels.size() == 1) return branch;
  }
  first_.reset();
  return write_tree(output_, family_of(channels), trunk);
}

}  // namespace gcsim::record
