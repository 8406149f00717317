#include "traces/text/import.hpp"
#include "traces/stored_warnings.hpp"

#include <charconv>
#include <cmath>

#include "traces/binary/writer.hpp"
#include "traces/error.hpp"
#include "traces/text/epoch_builder.hpp"
#include "traces/text/fields.hpp"
#include "traces/text/garcosim.hpp"
#include "traces/text/ids.hpp"
#include "traces/text/lines.hpp"
#include "traces/text/names.hpp"

namespace gcsim::text {
namespace {

constexpr std::uint64_t max_u32 = std::numeric_limits<std::uint32_t>::max();
// Named roots are neither static data nor in the order of a stack.
constexpr RootArea named_area = RootArea::native;

// A fault of a line before the one being read.
struct EarlierError : Error {
  EarlierError(std::uint64_t at, Error error) : Error(std::move(error)), line(at) {}
  std::uint64_t line;
};

// Turns the lines after the header into records.
class RecordParser {
 public:
  RecordParser(TraceSink& sink, Fields& fields, bool has_epoch_lines)
      : sink_(sink), builder_(sink), fields_(fields), has_epoch_lines_(has_epoch_lines) {}

  void parse(std::uint64_t line);
  TraceEnding finish();

 private:
  void alloc();
  void garbage();
  void write();
  void root();
  void root_at();
  void root_count();
  void frame();
  void stack();
  void sample();
  void domain();
  void epoch();
  void event();
  void incomplete() { ending_.complete = false; }
  double amount(std::string_view what);
  void mutator_seconds() { ending_.mutator_seconds = amount("a number of seconds"); }
  void recorder();
  void other_memory() { ending_.other_memory = Bytes{fields_.number("the size")}; }
  void traits() { copy_traits(parse_trace_summary(fields_.word("the JSON")).ending, ending_); }
  void warning() { ending_.warnings.push_back(warning_with_text(fields_.word("the text"))); }

  ObjectId value() { return ids_.refer(fields_.word("the value"), line_); }
  [[nodiscard]] ObjectId known(const std::string& id) const;
  RootArea area();
  void start_allocation();
  void end_epoch(const StatedTotals& stated = {});

  TraceSink& sink_;
  EpochBuilder builder_;
  Fields& fields_;
  bool has_epoch_lines_;
  std::uint64_t line_ = 0;
  bool epoch_open_ = false;
  IdTable ids_;
  std::vector<ObjectId> values_;
  std::unordered_map<std::string, std::uint32_t> named_roots_;
  std::vector<std::uint32_t> unused_roots_;
  bool named_area_numbered_ = false;
  TraceEnding ending_;
};

bool parse_header_line(Fields& fields, TraceHeader& header) {
  if (is_name(fields.keyword(), "runtime")) {
    header.runtime = fields.word("the name");
  } else if (is_name(fields.keyword(), "command")) {
    while (fields.has_word()) header.command.push_back(fields.word("an argument"));
  } else if (is_name(fields.keyword(), "arguments_digest")) {
    header.arguments_digest = fields.word("the digest");
  } else if (is_name(fields.keyword(), "setting")) {
    const std::string& name = fields.word("the name");
    header.settings[name] = fields.number("the value");
  } else {
    return false;
  }
  fields.expect_end();
  return true;
}

void RecordParser::parse(std::uint64_t line) {
  static constexpr std::pair<std::string_view, void (RecordParser::*)()> keywords[] = {
      {"alloc", &RecordParser::alloc},
      {"write", &RecordParser::write},
      {"root", &RecordParser::root},
      {"garbage", &RecordParser::garbage},
      {"epoch", &RecordParser::epoch},
      {"root_at", &RecordParser::root_at},
      {"root_count", &RecordParser::root_count},
      {"frame", &RecordParser::frame},
      {"stack", &RecordParser::stack},
      {"sample", &RecordParser::sample},
      {"domain", &RecordParser::domain},
      {"event", &RecordParser::event},
      {"incomplete", &RecordParser::incomplete},
      {"mutator_seconds", &RecordParser::mutator_seconds},
      {"recorder", &RecordParser::recorder},
      {"other_memory", &RecordParser::other_memory},
      {"traits", &RecordParser::traits},
      {"warning", &RecordParser::warning}};
  line_ = line;
  for (const auto& [keyword, parse_rest] : keywords) {
    if (!is_name(fields_.keyword(), keyword)) continue;
    (this->*parse_rest)();
    fields_.expect_end();
    return;
  }
  if (TraceHeader late; parse_header_line(fields_, late)) {
    throw Error("{} must come before the first record", excerpt(fields_.keyword()));
  }
  throw Error("unknown keyword {}; separate fields with spaces, and start a comment with #",
              excerpt(fields_.keyword()));
}

TraceEnding RecordParser::finish() {
  if (epoch_open_) end_epoch();
  return ending_;
}

void RecordParser::alloc() {
  start_allocation();
  ids_.define(fields_.word("the id"), builder_.next_id());
  Object object{.size = Bytes{fields_.number("the size")}};
  values_.clear();
  while (fields_.has_word()) values_.push_back(value());
  object.slots =
      static_cast<std::uint32_t>(fields_.number_option("slots", max_u32).value_or(values_.size()));
  object.kind = default_kind(object.slots);
  if (const auto kind = fields_.option("kind")) {
    object.kind = static_cast<Kind>(parse_name(*kind, kind_names, "kind"));
  }
  object.placement = builder_.next_young_placement();
  if (const auto placement = fields_.option("placement")) {
    object.placement = static_cast<Placement>(parse_name(*placement, placement_names, "placement"));
  }
  if (const auto gap = fields_.number_option("gap", 2 * max_epoch_allocation.count)) {
    if (object.placement != Placement::young_after_gap)
      throw Error("only an object that is young_after_gap has a gap");
    object.gap = Gap::of(to_words(Bytes{*gap}));
  }
  builder_.allocate(object, values_);
}

void RecordParser::garbage() {
  start_allocation();
  const Bytes bytes{fields_.number("the size")};
  const std::uint64_t objects = fields_.number("the object count");
  if (objects > to_words(bytes).count) {
    throw Error("{} objects do not fit in {} bytes", objects, bytes.count);
  }
  builder_.garbage(bytes, objects);
}

void RecordParser::write() {
  epoch_open_ = true;
  const std::string& id = fields_.word("the id");
  const ObjectId object = known(id);
  if (!is_object(object)) throw Error("{} has no slots to write to", excerpt(id));
  const auto slot = static_cast<std::uint32_t>(fields_.number("the slot", max_u32));
  builder_.write(object, slot, value(), fields_.number_option("young_stores", max_u32));
}

// A root set to null gives up its place, so that short-lived names do not pile up.
void RecordParser::root() {
  epoch_open_ = true;
  if (named_area_numbered_) throw Error("named roots cannot be mixed with numbered native ones");
  const auto [entry, is_new] = named_roots_.try_emplace(fields_.word("the name"));
  if (is_new && unused_roots_.empty()) {
    entry->second = static_cast<std::uint32_t>(named_roots_.size() - 1);
  } else if (is_new) {
    entry->second = unused_roots_.back();
    unused_roots_.pop_back();
  }
  const ObjectId target = value();
  builder_.set_root(named_area, entry->second, target);
  if (target == ObjectId::null) {
    unused_roots_.push_back(entry->second);
    named_roots_.erase(entry);
  }
}

void RecordParser::root_at() {
  epoch_open_ = true;
  const RootArea where = area();
  const auto index = static_cast<std::uint32_t>(fields_.number("the index", max_roots - 1));
  builder_.set_root(where, index, value());
}

void RecordParser::root_count() {
  epoch_open_ = true;
  const RootArea where = area();
  builder_.resize_roots(where, static_cast<std::uint32_t>(fields_.number("the count", max_roots)));
}

void RecordParser::frame() {
  epoch_open_ = true;
  builder_.sampling().frames.push_back(
      {fields_.word("the function"), fields_.option("file").value_or(""),
       static_cast<std::uint32_t>(fields_.number_option("line", max_u32).value_or(0)),
       fields_.number_option("standard", 1) == 1U});
}

void RecordParser::stack() {
  epoch_open_ = true;
  builder_.sampling().stacks.push_back(
      {static_cast<std::uint32_t>(fields_.number("the frame", max_u32)),
       static_cast<std::uint32_t>(fields_.number("the callee", max_u32))});
}

void RecordParser::sample() {
  epoch_open_ = true;
  builder_.sampling().samples.push_back(
      {builder_.place_in_epoch(known(fields_.word("the id"))),
       static_cast<std::uint32_t>(fields_.number("the stack", max_u32)),
       Bytes{fields_.number("the weight")}});
}

void RecordParser::domain() {
  epoch_open_ = true;
  std::vector<DomainPart>& parts = builder_.domains().parts;
  if (parts.size() == max_domains) throw Error("an epoch has over {} domains", max_domains);
  parts.push_back(
      {static_cast<std::uint32_t>(fields_.number("the id", max_u32)),
       Bytes{fields_.number("the size", max_epoch_allocation.count)},
       static_cast<std::uint32_t>(fields_.number_option("young_stores", max_u32).value_or(0))});
}

void RecordParser::epoch() {
  builder_.domains().cpus =
      static_cast<std::uint32_t>(fields_.number_option("cpus", max_u32).value_or(0));
  end_epoch({.young_objects = fields_.number_option("young_objects"),
             .barriers = fields_.number_option("barriers"),
             .stack_depth = fields_.number_option("stack_depth", max_epoch_allocation.count)});
}

void RecordParser::event() {
  if (epoch_open_) end_epoch();
  const Event parsed{
      .kind = static_cast<EventKind>(parse_name(fields_.word("the kind"), event_names, "event")),
      .object = known(fields_.option("object").value_or("null")),
      .amount = fields_.number_option("amount").value_or(0),
      .limit = fields_.number_option("limit").value_or(0),
      .name = fields_.option("name").value_or("")};
  if (parsed.name.size() > max_name_size) {
    throw Error("the name is longer than {} bytes", max_name_size);
  }
  sink_.event(parsed);
}

void RecordParser::recorder() {
  const std::string name = fields_.word("the name");
  ending_.recorder[name] = amount("a number");
}

double RecordParser::amount(std::string_view what) {
  const std::string& word = fields_.word(what);
  const char* end = word.data() + word.size();
  double value = -1;  // stays so if the number is out of range
  if (std::from_chars(word.data(), end, value).ptr != end || !std::isfinite(value) || value < 0) {
    throw Error("expected {} such as 1.5, not {}", what, excerpt(word));
  }
  return value;
}

ObjectId RecordParser::known(const std::string& id) const {
  if (const std::optional<ObjectId> object = ids_.find(id)) return *object;
  throw Error("no object with the id {} has been allocated", excerpt(id));
}

RootArea RecordParser::area() {
  const auto where =
      static_cast<RootArea>(parse_name(fields_.word("the area"), area_names, "root area"));
  if (where == named_area) {
    if (!named_roots_.empty() || !unused_roots_.empty()) {
      throw Error("named roots cannot be mixed with numbered native ones");
    }
    named_area_numbered_ = true;
  }
  return where;
}

void RecordParser::start_allocation() {
  if (epoch_open_ && !has_epoch_lines_) end_epoch();
  epoch_open_ = true;
}

void RecordParser::end_epoch(const StatedTotals& stated) {
  if (const std::optional<IdTable::Use> use = ids_.first_undefined()) {
    throw EarlierError(
        use->line,
        Error("no object has the id {} by {}; write null for no pointer", excerpt(use->id),
              has_epoch_lines_ ? "the end of this epoch"
                               : "now, and a forward reference needs epoch lines"));
  }
  ids_.replace_stand_ins(builder_);
  builder_.end_epoch(stated);
  epoch_open_ = false;
}

bool is_epoch_line(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t\""), line.size()));
  return is_name(line.substr(0, line.find_first_of(" \t\"")), "epoch");
}

bool next_fields(LineReader& lines, Fields& fields) {
  while (const std::optional<std::string_view> line = lines.next()) {
    fields.parse(*line);
    if (!fields.blank()) return true;
  }
  return false;
}

}  // namespace
}  // namespace gcsim::text

namespace gcsim {

Warnings import_text(const std::filesystem::path& input, const std::filesystem::path& output,
                     Arguments arguments) {
  text::LineReader lines(input);
  const auto naming_line = [&](auto action) {
    try {
      return action();
    } catch (const text::EarlierError& error) {
      throw Error("{}:{}: {}", input.string(), error.line, error.what());
    } catch (const Error& error) {
      throw Error("{}:{}: {}", input.string(), lines.number(), error.what());
    } catch (const std::bad_alloc&) {
      throw Error("{}:{}: it needs more memory than there is", input.string(), lines.number());
    }
  };
  // The first record tells the format. Only gcsim's own is then searched for epoch lines.
  bool before_records = true, is_garcosim = false;
  const bool has_epoch_lines = naming_line([&] {
    return lines.any_line([&](std::string_view line) {
      if (before_records && !garcosim::is_blank(line)) {
        before_records = false;
        is_garcosim = garcosim::is_record(line);
      }
      return is_garcosim || text::is_epoch_line(line);
    });
  });
  if (is_garcosim) {
    TraceWriter writer(output, {.runtime = "imported"});
    const TraceEnding ending = naming_line([&] { return garcosim::convert(lines, writer); });
    writer.finish(ending);
    return ending.warnings;
  }

  text::Fields fields;
  bool more = naming_line([&] { return text::next_fields(lines, fields); });
  if (!more) throw Error("{}: the file is empty, or holds only comments", input.string());
  TraceHeader header{.runtime = "imported"};
  naming_line([&] {
    while (more && text::parse_header_line(fields, header)) more = text::next_fields(lines, fields);
  });
  screen_command(header.command, header.arguments_digest, arguments);

  TraceWriter writer(output, header);
  text::RecordParser records(writer, fields, has_epoch_lines);
  const TraceEnding ending = naming_line([&] {
    for (; more; more = text::next_fields(lines, fields)) records.parse(lines.number());
    return records.finish();
  });
  writer.finish(ending);
  return ending.warnings;
}

}  // namespace gcsim
