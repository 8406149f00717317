#include "analysis/report/site_exports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <protozero/pbf_writer.hpp>

#include "analysis/report/site_report.hpp"

namespace gcsim {
namespace {

// The numbers of profile.proto's fields.
enum ProfileField : protozero::pbf_tag_type {
  sample_type_field = 1,
  sample_field = 2,
  location_field = 4,
  function_field = 5,
  string_field = 6,
};

// Strings are named by their place in one table, which starts with the empty one.
class StringTable {
 public:
  std::int64_t operator()(const std::string& text) {
    const auto [entry, is_new] = places_.try_emplace(text, std::ssize(strings_));
    if (is_new) strings_.push_back(text);
    return entry->second;
  }

  [[nodiscard]] const std::vector<std::string>& all() const { return strings_; }

 private:
  std::vector<std::string> strings_{""};
  std::map<std::string, std::int64_t> places_{{"", 0}};
};

}  // namespace

std::string folded_stacks_of(const SiteProfile& profile) {
  std::map<std::string, double> lines;
  for (const StackCost& stack : profile.stacks) {
    std::string line;
    for (auto frame = stack.frames.rbegin(); frame != stack.frames.rend(); ++frame) {
      std::string label = frame_label(profile.frames[*frame]);
      std::ranges::replace(label, ';', ',');
      line += (line.empty() ? "" : ";") + label;
    }
    lines[line] += stack.burden.gc_seconds;
  }
  std::string text;
  for (const auto& [line, seconds] : lines) text += fmt::format("{} {:.0f}\n", line, 1e6 * seconds);
  return text;
}

// Each frame is one location and one function, with the same id.
std::string pprof_of(const SiteProfile& profile) {
  std::string bytes;
  protozero::pbf_writer out(bytes);
  StringTable strings;
  // The last is the one that pprof shows first.
  for (const auto& [type, unit] :
       {std::pair{"promoted", "bytes"}, std::pair{"gc", "nanoseconds"}}) {
    protozero::pbf_writer value_type(out, sample_type_field);
    value_type.add_int64(1, strings(type));
    value_type.add_int64(2, strings(unit));
  }
  for (const StackCost& stack : profile.stacks) {
    protozero::pbf_writer sample(out, sample_field);
    for (const std::uint64_t frame : stack.frames) sample.add_uint64(1, frame + 1);
    sample.add_int64(2, std::llround(stack.burden.promoted_bytes));
    sample.add_int64(2, std::llround(1e9 * stack.burden.gc_seconds));
  }
  for (std::uint64_t id = 1; id <= profile.frames.size(); ++id) {
    const SourceFrame& frame = profile.frames[id - 1];
    {
      protozero::pbf_writer location(out, location_field);
      location.add_uint64(1, id);
      protozero::pbf_writer line(location, 4);
      line.add_uint64(1, id);
      line.add_int64(2, frame.line);
    }
    protozero::pbf_writer function(out, function_field);
    function.add_uint64(1, id);
    function.add_int64(2, strings(frame.function));
    function.add_int64(4, strings(frame.file));
  }
  for (const std::string& text : strings.all()) out.add_string(string_field, text);
  return bytes;
}

}  // namespace gcsim
