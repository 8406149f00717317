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
  sites_.epoch(epoch);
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
  sites_.event();
  flush_from(chunk_size);
}

void TraceWriter::finish(TraceEnding ending) {
  flush_from(1);
  summary_.ending = std::move(ending);
  chunks_.finish(to_json_text(summary_));
}

void TraceWriter::flush_from(std::size_t size) {
  if (encoder_.size() + sites_.column().size() < size) return;
  std::array<std::string_view, 1 + codes::columns + 1> parts;
  std::ranges::copy(encoder_.columns(), parts.begin() + 1);
  parts.back() = sites_.column();
  std::string sizes;
  for (const std::string_view column : std::span(parts).subspan(1))
    put_varint(sizes, column.size());
  parts[0] = sizes;
  chunks_.write(parts);
  encoder_.start_chunk();
  sites_.start_chunk();
}

}  // namespace gcsim
