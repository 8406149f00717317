#include "traces/writer.hpp"

#include "traces/varint.hpp"

namespace gcsim {
namespace {

// Larger chunks compress better; smaller ones stay in the reader's cache.
constexpr std::size_t chunk_size = 1 << 21;

}  // namespace

TraceWriter::TraceWriter(const std::filesystem::path& path, const TraceHeader& header)
    : chunks_(path) {
  chunks_.write(to_json_text(header));
}

void TraceWriter::epoch(const Epoch& epoch) {
  encoder_.epoch(epoch);
  ++summary_.epochs;
  summary_.objects += epoch.objects.size();
  summary_.young_bytes += epoch.totals.young_bytes;
  for (const Object& object : epoch.objects) {
    if (!object.born_young()) summary_.direct_bytes += object.size;
  }
  flush_from(chunk_size);
}

void TraceWriter::event(const Event& event) {
  encoder_.event(event);
  flush_from(chunk_size);
}

void TraceWriter::finish(TraceEnding ending) {
  flush_from(1);
  summary_.ending = std::move(ending);
  chunks_.finish(to_json_text(summary_));
}

void TraceWriter::flush_from(std::size_t size) {
  if (encoder_.size() < size) return;
  std::string sizes;
  std::array<std::string_view, 1 + codes::columns> parts;
  for (std::size_t i = 0; i < codes::columns; ++i) {
    parts[1 + i] = encoder_.columns()[i];
    put_varint(sizes, parts[1 + i].size());
  }
  parts[0] = sizes;
  chunks_.write(parts);
  encoder_.start_chunk();
}

}  // namespace gcsim
