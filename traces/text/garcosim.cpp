#include "traces/text/garcosim.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <unordered_map>

#include "traces/error.hpp"
#include "traces/text/epoch_builder.hpp"
#include "traces/warnings.hpp"

namespace gcsim::garcosim {
namespace {

// Without indentation, mail quoting or a comment.
std::string_view content(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t>"), line.size()));
  return line.starts_with('#') ? "" : line.substr(0, line.find('%'));
}

std::string_view take_field(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  const std::string_view field = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(field.size());
  return field;
}

class Attributes {
 public:
  explicit Attributes(std::string_view text) : text_(text) {}

  [[nodiscard]] std::uint64_t operator[](char letter) const {
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view field = take_field(rest);
      if (!field.starts_with(letter)) continue;
      std::uint64_t value = 0;
      const auto [end, error] = std::from_chars(field.begin() + 1, field.end(), value);
      if (end == field.end() && error == std::errc()) return value;
      throw Error("expected {} and a whole number, not '{:.40}'", letter, field);
    }
    throw Error("the attribute {} is missing", letter);
  }

 private:
  std::string_view text_;
};

// A root array whose entries come and go by key. A key may be there several times.
class KeyedRoots {
 public:
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  KeyedRoots(EpochBuilder& builder, RootArea area) : builder_(builder), area_(area) {}

  void add(Key key, ObjectId object) {
    if (unused_.empty()) unused_.push_back(static_cast<std::uint32_t>(places_.size()));
    places_.emplace(key, unused_.back());
    builder_.set_root(area_, unused_.back(), object);
    unused_.pop_back();
  }

  bool remove(Key key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return false;
    builder_.set_root(area_, found->second, ObjectId::null);
    unused_.push_back(found->second);
    places_.erase(found);
    return true;
  }

 private:
  EpochBuilder& builder_;
  RootArea area_;
  std::multimap<Key, std::uint32_t> places_;
  std::vector<std::uint32_t> unused_;
};

class Converter {
 public:
  explicit Converter(TraceSink& sink) : builder_(sink) {}

  void add(std::string_view kind, const Attributes& it) {
    switch (kind.size() == 1 ? kind.front() : '?') {
      case 'a': return allocate(it);
      case '+': return add_root(it['T'], it['O']);
      case '-': return remove_root(it['T'], it['O']);
      case 'w': return write(it);
      case 'c': return write_static(it);
      case 'r':
      case 's':
      case 'x': return;
      default:
        throw Error("'{:.40}' is not a kind of GarCoSim record; start a comment with %", kind);
    }
  }

  TraceEnding finish() {
    while (!newest_.empty()) release_newest(newest_.begin()->first);
    builder_.end_epoch();
    TraceEnding ending;
    if (enlarged_ > 0) {
      ending.warnings.push_back(warning::objects_enlarged(enlarged_));
    }
    if (absent_roots_ > 0) {
      ending.warnings.push_back(warning::absent_roots(absent_roots_));
    }
    return ending;
  }

 private:
  static std::uint32_t slot_number(std::uint64_t n) {
    if (n >= to_words(max_object_size).count) throw Error("no object can have a slot {}", n);
    return static_cast<std::uint32_t>(n);
  }

  void allocate(const Attributes& it) {
    const std::uint64_t thread = it['T'], id = it['O'];
    if (id == 0) throw Error("object 0 is null, and cannot be allocated");
    const std::uint32_t slots = slot_number(it['N']);
    const Bytes stated{it['S']}, least = least_size(slots);
    enlarged_ += stated < least;
    const Bytes size = std::max(stated, least);
    if (!objects_.empty() && builder_.totals().young_bytes + size > longest_epoch()) end_epoch();
    objects_[id] = builder_.allocate(
        {.size = size, .slots = slots, .kind = slots == 0 ? Kind::opaque : Kind::scanned});
    allocated_ += size;
    release_newest(thread);
    newest_[thread] = id;
    allocators_.insert(thread);
  }

  // A short trace has an epoch for each object. In a long one that would be most of a replay's
  // cost.
  [[nodiscard]] Bytes longest_epoch() const { return std::min(allocated_ / 8192, Bytes{1024}); }

  void end_epoch() {
    for (const std::uint64_t thread : std::exchange(allocators_, {})) {
      if (const auto newest = newest_.find(thread); newest != newest_.end())
        registers_.add({thread, 0}, find(newest->second));
    }
    builder_.end_epoch();
  }

  // Other threads may allocate before a thread roots or stores its new object, so it is held
  // until then.
  void release_newest(std::uint64_t thread) {
    if (newest_.erase(thread) > 0) registers_.remove({thread, 0});
  }

  ObjectId use(std::uint64_t thread, std::uint64_t id) {
    const auto newest = newest_.find(thread);
    if (newest != newest_.end() && newest->second == id) release_newest(thread);
    return find(id);
  }

  [[nodiscard]] ObjectId find(std::uint64_t id) const {
    if (id == 0) return ObjectId::null;
    const auto found = objects_.find(id);
    if (found == objects_.end()) throw Error("object {} has not been allocated", id);
    return found->second;
  }

  void add_root(std::uint64_t thread, std::uint64_t id) {
    stacks_.add({thread, id}, use(thread, id));
  }
  void remove_root(std::uint64_t thread, std::uint64_t id) {
    absent_roots_ += !stacks_.remove({thread, id});
  }

  void write(const Attributes& it) {
    const ObjectId parent = find(it['P']);
    if (!is_object(parent)) throw Error("object 0 is null, and has no slots");
    builder_.write(parent, slot_number(it['#']), use(it['T'], it['O']));
  }

  void write_static(const Attributes& it) {
    const KeyedRoots::Key field{it['C'], it['F']};
    statics_.remove(field);
    statics_.add(field, use(it['T'], it['O']));
  }

  EpochBuilder builder_;
  std::unordered_map<std::uint64_t, ObjectId> objects_;
  std::map<std::uint64_t, std::uint64_t> newest_;  // by thread
  std::set<std::uint64_t> allocators_;             // the threads that have allocated in this epoch
  Bytes allocated_;
  // Not the globals, which a collector may take to be written only once.
  KeyedRoots statics_{builder_, RootArea::plugins};
  KeyedRoots stacks_{builder_, RootArea::stack};
  KeyedRoots registers_{builder_, RootArea::native};
  std::uint64_t enlarged_ = 0, absent_roots_ = 0;
};

}  // namespace

bool is_blank(std::string_view line) { return content(line).empty(); }

bool is_record(std::string_view line) {
  line = content(line);
  const std::string_view kind = take_field(line), first = take_field(line);
  return kind.size() == 1 && kind.find_first_of("a+-wcrsx") == 0 && first.size() > 1 &&
         first.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

TraceEnding convert(text::LineReader& lines, TraceSink& sink) {
  Converter converter(sink);
  while (const std::optional<std::string_view> line = lines.next()) {
    std::string_view rest = content(*line);
    const std::string_view kind = take_field(rest);
    if (!kind.empty()) converter.add(kind, Attributes(rest));
  }
  return converter.finish();
}

}  // namespace gcsim::garcosim
