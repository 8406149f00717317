// Gathers the traces of a command's processes as they end, for one file.
#pragma once

#include "traces/record/trace_copier.hpp"
#include "traces/tree/tree_writer.hpp"

namespace gcsim::record {

class TreeRecording {
 public:
  // If `are_named`, the user chose the processes, and so none is passed over as a mere helper.
  TreeRecording(std::filesystem::path output, bool are_named);

  // Mostly the first process is the only one, so its trace goes where it will stay.
  [[nodiscard]] std::optional<std::filesystem::path> path_for(const Channel& channel) const;
  void add(UnfinishedTrace trace);

  [[nodiscard]] bool empty() const { return processes_.empty(); }
  // Those that the file will be of, the main one first.
  [[nodiscard]] std::vector<const Channel*> chosen() const;
  Branch write(int wait_status, const OtherProcesses& others, std::vector<Bystander> bystanders,
               const Warnings& warnings);

 private:
  struct Process {
    const Channel* channel;
    Branch branch;
    Bytes parent_at_start, parent_at_end;
  };

  [[nodiscard]] std::vector<Branch> family_of(std::span<const Channel* const> channels) const;

  std::filesystem::path output_;
  bool are_named_;
  Nanoseconds start_ = wall_time();
  std::map<std::uint32_t, Process> processes_;  // by channel, and so parents first
  std::unique_ptr<TraceWriter> first_;          // of the trace that is at the output, unfinished
  std::uint32_t first_index_ = 0;
  std::optional<OutputFile> spool_;  // holds the others, so that each needs no descriptor
};

}  // namespace gcsim::record
