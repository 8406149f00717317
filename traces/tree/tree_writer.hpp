// Puts the traces of a command's processes into one file. See docs/trace-format.md.
#pragma once

#include <span>

#include "traces/binary/reader.hpp"
#include "traces/tree/main_process.hpp"

namespace gcsim {

// A finished trace.
struct Branch {
  FilePart trace;
  TraceHeader header;
  TraceSummary summary;
  TreeMember place{};  // its offset and size are not known yet

  [[nodiscard]] Allocator allocator() const {
    return {header.command.empty() ? "" : header.command.front(), summary.allocated().real()};
  }
};

// What holds for the command and for no one process of it.
struct Trunk {
  RunEnd end;
  std::optional<OtherProcesses> others;
  Warnings warnings{};
  bool each_alone = false;
  std::vector<Bystander> bystanders{};

  // Of a process that stands for the command.
  void add_to(TraceEnding& ending) const;
};

// A parent comes before its forks. One branch alone is written as an ordinary trace.
// Returns what it wrote.
Branch write_tree(const std::filesystem::path& path, std::span<const Branch> branches,
                  const Trunk& trunk);

// One tree of several recordings, as if their commands had followed each other.
void join_recordings(const std::filesystem::path& path, std::span<const TraceFile> recordings);

}  // namespace gcsim
