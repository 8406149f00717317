#include "traces/binary/writer.hpp"

#include "traces/binary/gaps_column.hpp"
#include "traces/binary/varint.hpp"

namespace gcsim {
namespace {

// Larger chunks compress better; smaller ones stay in the reader's cache.
constexpr std::size_t chunk_size = 1 << 21;

}  // namespace

TraceWriter::TraceWriter(const std::optional<std::filesystem::path>& path,
                         const TraceHeader& header)
    : chunks_(path) {
  chunks_.write(to_json_text(header));
}

void TraceWriter::epoch(const Epoch& epoch) {
  auto& [sites, gaps] = extensions_;
  sites.add(sites_.entry(epoch));
  gaps.add(gaps_entry(epoch.objects, gaps_));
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
  if (event.kind == EventKind::fork)
    summary_.inherited = {summary_.young_bytes, summary_.direct_bytes};
  encoder_.event(event);
  for (ExtensionWriter& it : extensions_) it.add();
  flush_from(chunk_size);
}

void TraceWriter::finish(TraceEnding ending) {
  flush_from(1);
  summary_.ending = std::move(ending);
  chunks_.finish(to_json_text(summary_));
}

FilePart TraceWriter::so_far() {
  flush_from(1);
  return chunks_.file().so_far();
}

void TraceWriter::flush_from(std::size_t size) {
  std::size_t held = encoder_.size();
  for (const ExtensionWriter& it : extensions_) held += it.column().size();
  if (held < size) return;
  std::array<std::string_view, 1 + codes::columns + extension_names.size()> parts;
  std::ranges::copy(encoder_.columns(), parts.begin() + 1);
  std::ranges::transform(extensions_, parts.begin() + 1 + codes::columns, &ExtensionWriter::column);
  std::string sizes;
  for (const std::string_view column : std::span(parts).subspan(1))
    put_varint(sizes, column.size());
  parts[0] = sizes;
  chunks_.write(parts);
  encoder_.start_chunk();
  for (ExtensionWriter& it : extensions_) it.start_chunk();
}

}  // namespace gcsim
