// The "name: value" lines of OCAMLRUNPARAM=v=0x400 and of Gc.print_stat, in any order.
#include "analysis/readers/markup.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"
#include "traces/units.hpp"

namespace gcsim::readers {
namespace {

class OcamlStatistics final : public Reader {
 public:
  void read(std::string_view line) override {
    while (has(line, ':')) {
      const std::string_view name = statistic_ending(take_until(line, ':'));
      if (name.empty()) continue;
      ++statistics_;
      add(name, take_word(line));
      std::string_view rest = line;
      if (const std::string_view next = take_word(rest); next.size() == 3 && whole(next)) {
        damaged_ = has(name, '_');
        throw Error("{} has a space in its number, and should be digits only", name);
      }
    }
  }

  [[nodiscard]] bool recognised() const override { return statistics_ > 1 || damaged_; }

  Reading finish() override {
    Reading reading;
    while (blocks_.size() > 1 && join_last_blocks(reading)) {
    }
    reading.details = blocks_.back();
    auto& counts = reading.result.counts;
    counts.minor_collections = value("minor_collections");
    counts.major_collections = value("major_collections");
    counts.compactions = value("compactions");
    counts.promoted_bytes = bytes("promoted_words");
    counts.peak_heap_bytes = bytes("top_heap_words");
    counts.allocated_bytes = bytes("allocated_words");
    const Figure minor = bytes("minor_words"), major = bytes("major_words");
    if (!counts.allocated_bytes && minor && major && counts.promoted_bytes) {
      counts.allocated_bytes = *minor + *major - *counts.promoted_bytes;
    }
    if (blocks_.size() > 1) {
      reading.blocks = blocks_;
      reading.warn(warning::blocks_of_forks(blocks_.size()));
    }
    return reading;
  }

 private:
  static constexpr std::size_t max_blocks = 100'000;
  // A name comes before those that it ends with.
  static constexpr std::string_view names[] = {
      "allocated_words",   "minor_words",       "promoted_words",
      "major_words",       "minor_collections", "forced_major_collections",
      "major_collections", "compactions",       "top_heap_words",
      "heap_words",        "heap_chunks",       "live_words",
      "live_blocks",       "free_words",        "free_blocks",
      "largest_free",      "fragments"};

  // The program's last output may lack a line feed, and run into the first name.
  static std::string_view statistic_ending(std::string_view text) {
    for (const std::string_view name : names) {
      if (!text.ends_with(name)) continue;
      text.remove_suffix(name.size());
      return text.ends_with('_') ? "" : name;
    }
    return "";
  }

  void add(std::string_view name, std::string_view word) {
    const Figure number = whole(word);
    if (!number) {
      damaged_ = has(name, '_');
      throw Error("{} is '{:.40}', and should be digits only{}", name, word,
                  has(word, '<') || has(word, '&') ? ": remove the HTML markup" : "");
    }
    if (value(name)) blocks_.emplace_back();
    if (blocks_.size() > max_blocks) throw Error("it has more than {} blocks", max_blocks);
    blocks_.back().emplace_back(name, *number);
  }

  // A second block repeats the names of the first. If it repeats only one, that name was printed
  // twice, perhaps by the program, and the two are one block.
  bool join_last_blocks(Reading& reading) {
    Tally& before = blocks_[blocks_.size() - 2];
    const Tally& last = blocks_.back();
    const auto is_repeated = [&](const auto& entry) { return value(entry.first).has_value(); };
    if (std::ranges::count_if(before, is_repeated) != 1 || before.size() + last.size() == 2) {
      return false;
    }
    const auto twin = std::ranges::find_if(before, is_repeated);
    const std::string name = twin->first;
    if (twin->second != value(name)) {
      reading.warn(warning::two_values(name));
      before.erase(twin);
    }
    for (const auto& entry : last) {
      if (entry.first != name) before.push_back(entry);
    }
    blocks_.pop_back();
    return true;
  }

  [[nodiscard]] Figure value(std::string_view name) const {
    const auto found = std::ranges::find(blocks_.back(), name, &Tally::value_type::first);
    return found == blocks_.back().end() ? Figure() : found->second;
  }

  [[nodiscard]] Figure bytes(std::string_view name) const {
    const Figure words = value(name);
    return words ? Figure(*words * word_size.real()) : Figure();
  }

  std::uint64_t statistics_ = 0;
  bool damaged_ = false;
  std::vector<Tally> blocks_ = std::vector<Tally>(1);
};

}  // namespace

std::unique_ptr<Reader> ocaml_statistics_reader() {
  return without_markup(std::make_unique<OcamlStatistics>());
}

}  // namespace gcsim::readers
