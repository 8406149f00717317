// The statistics of MMTk and Jikes RVM: a banner, the columns' names, their values, and a footer.
#include <cmath>

#include "analysis/readers/markup.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

class Mmtk final : public Reader {
 public:
  void read(std::string_view line) override {
    if (!inside_ && !has(line, "Statistics")) return;
    if (has(line, "End MMTk Statistics") || has(line, "End Tabulate Statistics")) {
      has_footer_ = true;
      inside_ = false;
    } else if (has(line, "MMTk Statistics Totals") || has(line, "Tabulate Statistics")) {
      ++blocks_;
      inside_ = true;
      names_.clear();
      values_.clear();
      total_ms_.reset();
    } else if (inside_ && skip(line, "Total time:")) {
      total_ms_ = decimal(take_word(line));
      inside_ = false;
    } else {
      while (inside_ && !line.empty()) add_cell(take_word(line));
    }
  }

  [[nodiscard]] bool recognised() const override { return blocks_ > 0 || has_footer_; }

  Reading finish() override {
    if (blocks_ == 0) throw Error("the MMTk header is damaged: there is a footer and no banner");
    if (names_.empty() || (names_.front() != "GC" && names_.front() != "pauses")) {
      throw Error("the MMTk header is damaged: its first column should be GC or pauses");
    }
    Reading reading;
    if (names_.size() != values_.size()) keep_leading_columns(reading);
    for (std::size_t i = 1; i < names_.size(); ++i) add_counter(reading, names_[i], values_[i]);
    reading.result.model = has(names_.size() > 1 ? names_[1] : "", ".mu") ? "jikes-rvm" : "mmtk";
    reading.result.pauses.count = whole(values_.front());
    set_figures(reading);
    if (inside_) reading.warn(warning::no_footer());
    if (blocks_ > 1) {
      reading.warn(warning::several_blocks(blocks_));
    }
    return reading;
  }

 private:
  static constexpr std::size_t max_columns = 10'000;
  static constexpr std::string_view scaled = "(SCALED)";

  static bool cut(std::string_view& name, std::string_view suffix) {
    if (!name.ends_with(suffix)) return false;
    name.remove_suffix(suffix.size());
    return true;
  }

  // Tabs turn into spaces and lines get wrapped, so values are told from names by their looks.
  void add_cell(std::string_view word) {
    if (names_.size() + values_.size() == 2 * max_columns) {
      throw Error("the MMTk statistics have more than {} columns, or no footer", max_columns);
    }
    if (word.starts_with("==") || word.starts_with("--")) return;  // of a wrapped banner or footer
    if (word == scaled && !values_.empty()) {
      values_.back() += scaled;
    } else {
      (values_.empty() && !is_digit(word.front()) ? names_ : values_).emplace_back(word);
    }
  }

  [[nodiscard]] bool agrees_with_total(double ms) const {
    return total_ms_ && std::abs(ms - *total_ms_) <= 0.001 * *total_ms_ + 0.02;
  }

  // Past a lost or joined cell, every value is under the wrong name. The times come first, and
  // the total can vouch for them.
  void keep_leading_columns(Reading& reading) {
    const std::string damage = fmt::format("the MMTk header is damaged: {} names for {} values",
                                           names_.size(), values_.size());
    if (names_.size() < 3 || values_.size() < 3 ||
        (names_[1] + names_[2] != "time.othertime.stw" &&
         names_[1] + names_[2] != "time.mutime.gc") ||
        !agrees_with_total(decimal(values_[1]).value_or(NAN) + decimal(values_[2]).value_or(NAN))) {
      throw Error("{}", damage);
    }
    names_.resize(3);
    reading.warn(warning::damaged_columns(damage));
  }

  static void add_counter(Reading& reading, std::string_view name, std::string_view text) {
    const std::string column(name);
    using Counter = Reading::Counter;
    Figure Counter::*part = cut(name, ".mu") || cut(name, ".other") ? &Counter::mutator
                            : cut(name, ".gc") || cut(name, ".stw") ? &Counter::gc
                                                                    : &Counter::total;
    std::string note;
    if (text == "CONTENDED") {
      cut(name, "contended");
      note =
          "CONTENDED: the counter never ran, usually because the VM was built without "
          "--with-perfevent";
    } else if (text == "OVERFLOWED") {
      cut(name, "overflowed");
      note = "OVERFLOWED: a reading went backwards";
    } else if (cut(text, scaled)) {
      cut(name, ".scaled");
      note = "SCALED: the counter was multiplexed, and is unreliable";
    } else if (text == "inf" || text == "-inf" || text == "NaN" || text == "nan") {
      note = fmt::format("{}: not a finite number", text);
    } else if (!decimal(text)) {
      throw Error("the MMTk column {:.60} holds '{:.40}', which is not a number", column, text);
    }
    auto counter = std::ranges::find(reading.counters, name, &Counter::name);
    if (counter == reading.counters.end()) {
      counter = reading.counters.insert(counter, {std::string(name)});
    }
    if ((*counter).*part && (*counter).*part != decimal(text)) {
      throw Error("the MMTk header is damaged: the column {:.60} has two values", column);
    }
    (*counter).*part = decimal(text);
    if (note.empty() || has(counter->note, note)) return;
    counter->note += (counter->note.empty() ? "" : "; ") + note;
    if (text == "CONTENDED" || text == "OVERFLOWED") {
      reading.warn(warning::doubtful_counter(name, note));
    }
  }

  void set_figures(Reading& reading) const {
    Result& result = reading.result;
    for (const auto& [name, mutator, gc, total, note] : reading.counters) {
      if (!note.empty()) continue;
      if (name.ends_with("CPU_CYCLES")) {
        result.work.cycles = gc;
        result.work.mutator_cycles = mutator;
      } else if (name.ends_with("HW_INSTRUCTIONS")) {
        result.work.instructions = gc;
        result.work.mutator_instructions = mutator;
      } else if (name == "time" && mutator && gc) {
        const double ms = *mutator + *gc;
        if (total_ms_ && !agrees_with_total(ms)) {
          return reading.warn(warning::times_disagree(fmt::format("{:.2f}", ms), *total_ms_));
        }
        result.time.mutator_seconds = *mutator / 1e3;
        result.time.gc_seconds = *gc / 1e3;
        result.time.total_seconds = ms / 1e3;
        if (ms > 0) result.time.paused_share = *gc / ms;
        reading.verdict = "Times are elapsed, not CPU time. GC time is the pauses only.";
      }
    }
    if (!result.time.gc_seconds) {
      reading.warn(warning::no_time_columns());
    }
  }

  std::uint64_t blocks_ = 0;
  bool inside_ = false, has_footer_ = false;
  std::vector<std::string> names_, values_;
  Figure total_ms_;
};

}  // namespace

std::unique_ptr<Reader> mmtk_reader() { return without_markup(std::make_unique<Mmtk>()); }

}  // namespace gcsim::readers
