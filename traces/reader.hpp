// Streams a trace's records, in memory that does not depend on its length.
#pragma once

#include <filesystem>
#include <functional>

#include "traces/chunk_file.hpp"
#include "traces/command_line.hpp"
#include "traces/event.hpp"
#include "traces/metadata.hpp"

namespace gcsim {

// Told now and then what fraction of the work is done.
using Progress = std::function<void(double)>;

class TraceFile {
 public:
  // `arguments` applies to a trace from before command lines were screened.
  explicit TraceFile(std::filesystem::path path, Arguments arguments = Arguments::hide);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const TraceHeader& header() const { return header_; }
  [[nodiscard]] const TraceSummary& summary() const { return summary_; }
  [[nodiscard]] Bytes file_size() const { return file_size_; }

  // Predictions then depend on the records alone, and not on how busy the machine was.
  void forget_timing();

  // Each call reads from the start, and calls may run at the same time. An Error from the sink is
  // reported as a fault of this file.
  void read(TraceSink& sink, const Progress& progress = {}) const;
  // The same, with the decoding on another thread. For a reader that has a core to spare.
  void read_ahead(TraceSink& sink, const Progress& progress = {}) const;

 private:
  std::filesystem::path path_;
  TraceHeader header_;
  TraceSummary summary_;
  Bytes file_size_;
};

}  // namespace gcsim
