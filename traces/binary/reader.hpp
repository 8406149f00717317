// Streams a trace's records, in memory that does not depend on its length.
#pragma once

#include <filesystem>
#include <functional>

#include "traces/binary/chunk_file.hpp"
#include "traces/command_line.hpp"
#include "traces/event.hpp"
#include "traces/metadata.hpp"

namespace gcsim {

// Told now and then what fraction of the work is done.
using Progress = std::function<void(double)>;

class TraceFile {
 public:
  // `arguments` applies to a trace from before command lines were screened.
  explicit TraceFile(std::filesystem::path path, Arguments arguments = Arguments::hide)
      : TraceFile(FilePart{std::move(path)}, arguments) {}

  [[nodiscard]] const std::filesystem::path& path() const { return part_.path; }
  [[nodiscard]] const FilePart& part() const { return part_; }
  [[nodiscard]] const TraceHeader& header() const { return header_; }
  [[nodiscard]] const TraceSummary& summary() const { return summary_; }
  [[nodiscard]] Bytes file_size() const { return file_size_; }

  // A tree has the header of its main process, and a summary of them all. Only its members can be
  // read. Any other trace is its own one member.
  [[nodiscard]] bool is_tree() const { return !summary_.members.empty(); }
  [[nodiscard]] std::vector<TraceFile> members() const;
  // Throws for a tree.
  void check_has_records() const;

  // Predictions then depend on the records alone, and not on how busy the machine was.
  void forget_timing();

  // Each call reads from the start, and calls may run at the same time. An Error from the sink is
  // reported as a fault of this file.
  void read(TraceSink& sink, const Progress& progress = {}) const;
  // The same, with the decoding on another thread. For a reader that has a core to spare.
  void read_ahead(TraceSink& sink, const Progress& progress = {}) const;

 private:
  TraceFile(FilePart part, Arguments arguments);

  FilePart part_;
  Arguments arguments_;
  TraceHeader header_;
  TraceSummary summary_;
  Bytes file_size_;
};

// Of TraceWriter::so_far.
void read_unfinished(const FilePart& part, TraceSink& sink);

}  // namespace gcsim
