#include "traces/text/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "traces/text/fields.hpp"
#include "traces/text/names.hpp"

namespace gcsim {
namespace {

using text::quote;

// The rest of a large object follows as writes, which keeps every line short.
constexpr std::size_t max_slots_in_line = 256;

template <class Enum>
std::string_view name_of(Enum value, std::span<const std::string_view> names) {
  return names[static_cast<std::size_t>(value)];
}

std::string id_of(ObjectId id) {
  return is_object(id) ? fmt::to_string(raw(id)) : std::string(name_of(id, text::non_object_names));
}

class TextWriter final : public TraceSink {
 public:
  explicit TextWriter(OutputFile& output) : output_(output) {}

  void header(const TraceHeader& header);
  void epoch(const Epoch& epoch) override;
  void event(const Event& event) override;
  void ending(const TraceEnding& ending);

 private:
  void put_object(const Object& object, std::span<const ObjectId> slots);
  void put_roots(const Epoch& epoch);
  void put_sampling(const Sampling& sampling, ObjectId first);
  void put_totals(const Epoch& epoch);

  template <class... Args>
  void put(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(line_), format, std::forward<Args>(args)...);
  }

  template <class... Args>
  void put_line(fmt::format_string<Args...> format, Args&&... args) {
    put(format, std::forward<Args>(args)...);
    end_line();
  }

  void end_line() {
    line_.push_back('\n');
    output_.write({line_.data(), line_.size()});
    line_.clear();
  }

  OutputFile& output_;
  fmt::memory_buffer line_;
  ObjectId next_ = ObjectId::first;
  EpochTotals previous_;
};

void TextWriter::header(const TraceHeader& header) {
  put_line("runtime {}", quote(header.runtime));
  if (!header.command.empty()) {
    put("command");
    for (const std::string& argument : header.command) put(" {}", quote(argument));
    end_line();
    put_line("arguments_digest {}", quote(header.arguments_digest));
  }
  for (const auto& [name, value] : header.settings) put_line("setting {} {}", quote(name), value);
}

void TextWriter::epoch(const Epoch& epoch) {
  const ObjectId first = next_;
  std::span<const ObjectId> slots = epoch.slots;
  for (const Object& object : epoch.objects) {
    put_object(object, slots.first(object.slots));
    slots = slots.subspan(object.slots);
  }
  for (const Write& write : epoch.writes) {
    put_line("write {} {} {} young_stores={}", raw(write.object), write.slot, id_of(write.value),
             write.young_stores);
  }
  put_roots(epoch);
  put_sampling(epoch.sampling, first);
  put_totals(epoch);
  previous_ = epoch.totals;
}

void TextWriter::event(const Event& event) {
  put("event {}", name_of(event.kind, text::event_names));
  if (event.object != ObjectId::null) put(" object={}", id_of(event.object));
  if (event.amount != 0) put(" amount={}", event.amount);
  if (event.limit != 0) put(" limit={}", event.limit);
  if (!event.name.empty()) put(" name={}", quote(event.name));
  end_line();
}

void TextWriter::ending(const TraceEnding& ending) {
  if (!ending.complete) put_line("incomplete");
  for (const auto& [name, value] : ending.recorder) put_line("recorder {} {}", quote(name), value);
  if (ending.mutator_seconds) put_line("mutator_seconds {}", *ending.mutator_seconds);
  if (ending.other_memory) put_line("other_memory {}", ending.other_memory->count);
  for (const Warning& it : ending.warnings) put_line("warning {}", quote(it.text));
  TraceSummary rest{};
  const std::string nothing = to_json_text(rest);
  copy_traits(ending, rest.ending);
  if (to_json_text(rest) != nothing) put_line("traits {}", quote(to_json_text(rest)));
}

void TextWriter::put_object(const Object& object, std::span<const ObjectId> slots) {
  const std::size_t in_line = std::min(slots.size(), max_slots_in_line);
  put("alloc {} {}", raw(next_), object.size.count);
  for (const ObjectId value : slots.first(in_line)) put(" {}", id_of(value));
  if (in_line < slots.size()) put(" slots={}", slots.size());
  if (object.kind != text::default_kind(object.slots)) {
    put(" kind={}", name_of(object.kind, text::kind_names));
  }
  if (object.placement != Placement::young) {
    put(" placement={}", name_of(object.placement, text::placement_names));
  }
  if (object.gap != Gap{}) put(" gap={}", to_bytes(object.gap.length()).count);
  end_line();
  for (std::size_t i = in_line; i < slots.size(); ++i) {
    if (slots[i] != ObjectId::null) put_line("write {} {} {}", raw(next_), i, id_of(slots[i]));
  }
  next_ = next_ + 1;
}

void TextWriter::put_roots(const Epoch& epoch) {
  for (std::size_t area = 0; area < root_areas; ++area) {
    const std::uint32_t count = epoch.totals.root_counts[area];
    if (count != previous_.root_counts[area]) {
      put_line("root_count {} {}", text::area_names[area], count);
    }
  }
  for (const RootChange& change : epoch.root_changes) {
    put_line("root_at {} {} {}", name_of(change.area, text::area_names), change.index,
             id_of(change.value));
  }
}

void TextWriter::put_sampling(const Sampling& sampling, ObjectId first) {
  for (const SourceFrame& frame : sampling.frames) {
    put("frame {}", quote(frame.function));
    if (!frame.file.empty()) put(" file={}", quote(frame.file));
    if (frame.line != 0) put(" line={}", frame.line);
    if (frame.standard) put(" standard=1");
    end_line();
  }
  for (const auto [frame, callee] : sampling.stacks) put_line("stack {} {}", frame, callee);
  for (const auto [object, stack, weight] : sampling.samples) {
    put_line("sample {} {} {}", id_of(object == 0 ? ObjectId::null : first + (object - 1)), stack,
             weight.count);
  }
}

// Garbage comes after the objects, where it does not change their default placement.
void TextWriter::put_totals(const Epoch& epoch) {
  const EpochTotals& totals = epoch.totals;
  Bytes dead_bytes = totals.young_bytes;
  std::uint64_t survivors = 0;
  for (const Object& object : epoch.objects) {
    dead_bytes -= object.size * object.born_young();
    survivors += object.born_young();
  }
  // The binary format allows an object count that no garbage line could account for.
  const std::uint64_t dead = totals.young_objects - survivors;
  const bool adds_up = dead <= to_words(dead_bytes).count;
  if (dead_bytes != Bytes{}) put_line("garbage {} {}", dead_bytes.count, adds_up ? dead : 0);
  for (const auto& [id, young_bytes, young_stores] : epoch.domains.parts)
    put_line("domain {} {} young_stores={}", id, young_bytes.count, young_stores);
  put("epoch barriers={}", totals.barriers);
  if (epoch.domains.cpus != 0) put(" cpus={}", epoch.domains.cpus);
  if (!adds_up) put(" young_objects={}", totals.young_objects);
  if (totals.stack_depth != previous_.stack_depth) put(" stack_depth={}", totals.stack_depth.count);
  end_line();
}

}  // namespace

void export_text(const TraceFile& trace, OutputFile& output) {
  TextWriter writer(output);
  writer.header(trace.header());
  trace.read(writer);
  writer.ending(trace.summary().ending);
}

}  // namespace gcsim
