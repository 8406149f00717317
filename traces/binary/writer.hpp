// Writes a trace as its records come. The file appears only when finish() succeeds.
#pragma once

#include <filesystem>

#include "traces/binary/chunk_file.hpp"
#include "traces/binary/encoder.hpp"
#include "traces/binary/extension_column.hpp"
#include "traces/binary/sites_column.hpp"
#include "traces/metadata.hpp"

namespace gcsim {

class TraceWriter final : public TraceSink {
 public:
  // Without a path, only `so_far` leads to the file.
  TraceWriter(const std::optional<std::filesystem::path>& path, const TraceHeader& header);

  void epoch(const Epoch& epoch) override;
  void event(const Event& event) override;
  void finish(TraceEnding ending = {});
  // With every record that it has been given. See read_unfinished.
  FilePart so_far();

  [[nodiscard]] const TraceSummary& summary() const { return summary_; }
  [[nodiscard]] Bytes file_size() const { return Bytes{chunks_.size()}; }

 private:
  void flush_from(std::size_t size);

  ChunkWriter chunks_;
  Encoder encoder_;
  SitesEncoder sites_;
  std::string gaps_;
  std::array<ExtensionWriter, extension_names.size()> extensions_;
  TraceSummary summary_;
};

}  // namespace gcsim
