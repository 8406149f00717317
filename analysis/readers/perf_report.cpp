// perf report, from --stdio or pasted from its browser. A row is percentages, other columns, a
// mark such as [.] and a symbol. Call chains have no mark, and so are passed over.
#include <set>
#include <utility>

#include "analysis/readers/markup.hpp"
#include "analysis/readers/profile.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

class PerfReport final : public Reader {
 public:
  void read(std::string_view line) override {
    if (has(line, "Samples:") && has(line, " of event")) start_event(line);
    if (events_ > 1) return;
    if (rows_ == 0) {
      read_header(line);
    } else if (starts_another_table(line)) {
      ended_ = true;
    }
    if (has(line, '%') || (!percents_.empty() && words_since_percent_ < max_columns)) {
      read_words(line);
    } else if (has(line, " [.] ") || has(line, " [k] ")) {
      count_unread();
    }
  }

  [[nodiscard]] bool recognised() const override { return events_ > 0 || has_mark_; }

  Reading finish() override {
    if (rows_ == 0) throw Error("the perf report has no rows with a symbol; use --sort symbol");
    // Each row is rounded to a hundredth.
    if (profile_.listed() > 101 + 0.005 * static_cast<double>(rows_)) {
      throw Error(
          "the rows add up to {:.0f}%: the perf header is damaged, or they include "
          "children; use perf report --no-children",
          profile_.listed());
    }
    const Figure seconds = counts_time_ && event_count_ ? Figure(*event_count_ / 1e9) : Figure();
    // Call chains may look like rows without a mark, so only a table that falls short blames them.
    const bool falls_short = profile_.listed() < 99;
    profile_.add_unread(unread_ + (mark_ != 0 ? 1 : 0) +
                        (falls_short ? unmarked_ + later_rows_ : 0));
    Reading reading = profile_.summarise(100, seconds);
    reading.details.emplace_back("rows", rows_);
    if (columns_ == Columns::unknown) {
      reading.warn(warning::damaged_header());
    }
    if (later_rows_ > 0) {
      reading.warn(warning::several_tables(later_rows_));
    }
    if (events_ > 1) reading.warn(warning::several_events());
    if (!counts_time_ && !event_.empty() && !has(event_, "cycles")) {
      reading.warn(warning::event_is_not_time(event_));
      reading.verdict.clear();
    }
    return reading;
  }

 private:
  enum class Columns : std::uint8_t { unknown, overhead, children_and_self };
  static constexpr std::size_t max_columns = 16;
  static constexpr std::size_t max_rows = SampleProfile::max_functions;

  static bool names_children(std::string_view line) {
    return has(line, "Children") && has(line, "Self");
  }

  static bool starts_another_table(std::string_view line) {
    return line.starts_with("$ ") || has(line, "$ perf ") || line.starts_with("perf ") ||
           (!has(line, '%') &&
            (names_children(line) || (has(line, "Overhead") && has(line, "Symbol"))));
  }

  void read_header(std::string_view line) {
    if (std::string_view rest = line; skip_past(rest, "Event count (approx.):")) {
      event_count_ = whole(take_word(rest));
    }
    if (names_children(line)) {
      columns_ = Columns::children_and_self;
    } else if (has(line, "Overhead") && (has(line, "Symbol") || events_ > 0)) {
      columns_ = Columns::overhead;
    } else {
      return;
    }
    clear_row();
    unread_ = unmarked_ = 0;  // what came before was not of this table
    splits_by_mode_ = has(line, " sys ") && has(line, " usr ");
    is_hierarchy_ = has(line, " / ");
    object_is_last_ = has(line, "Symbol") && line.ends_with("Shared Object");
  }

  void start_event(std::string_view line) {
    if (rows_ == 0) events_ = 0;  // an event without samples has no table
    if (++events_ > 1 || !skip_past(line, "'")) return;
    event_ = take_until(line, '\'');
    counts_time_ = event_.starts_with("cpu-clock") || event_.starts_with("task-clock");
  }

  static bool is_mark(std::string_view word) {
    return word.size() == 3 && word[0] == '[' && word[2] == ']' && has(".kguH", word[1]);
  }

  void read_words(std::string_view line) {
    bool after_percent = false;
    for (bool is_first = true; !line.empty(); is_first = false) {
      const std::string_view word = take_word(line);
      const Figure percent = decimal(word, "%");
      if (percent >= 0.0) {
        end_row();
        if (!after_percent) start_row(is_first);
        percents_.push_back(percent.value_or(0));
      } else if (mark_ != 0) {
        // The browser draws a scroll bar, and empty columns hold a dash.
        const bool is_text = word != "-" && static_cast<unsigned char>(word.front()) < 0x80;
        if (is_text) symbol_.append(symbol_.empty() ? "" : " ").append(word);
      } else if (!is_mark(word)) {
        object_ = word;
        if (++words_since_percent_ < max_columns) label_.append(word);
        if (words_since_percent_ == 3 && starts_line_ && !percents_.empty() && !ended_) ++unmarked_;
      } else if (percents_.empty()) {
        count_unread();
      } else {
        if (words_since_percent_ >= 3 && starts_line_ && !ended_) --unmarked_;
        mark_ = word[1];
        has_mark_ = true;
      }
      after_percent = percent.has_value();
    }
    end_row();
  }

  void count_unread() { ++(ended_ ? later_rows_ : unread_); }

  void start_row(bool starts_line) {
    if (mark_ != 0) count_unread();  // the row before had no symbol
    clear_row();
    starts_line_ = starts_line;
  }

  void clear_row() {
    percents_.clear();
    words_since_percent_ = 0;
    label_.clear();
    object_.clear();
    symbol_.clear();
    mark_ = 0;
  }

  // A table's rows have the same columns, and it does not start again with a function it has had.
  bool continues_table() {
    if (rows_ == 0) percent_columns_ = percents_.size();
    const bool is_repeated = !labels_.insert(std::hash<std::string>()(label_ + symbol_)).second;
    const bool rises = percents_.front() > std::exchange(last_percent_, percents_.front());
    return percents_.size() == percent_columns_ && !(is_repeated && rises && !is_hierarchy_);
  }

  void end_row() {
    if (symbol_.empty()) return;
    ended_ = ended_ || !continues_table();
    if (ended_) {
      ++later_rows_;
    } else {
      add_row();
    }
    clear_row();
  }

  void add_row() {
    if (++rows_ > max_rows) throw Error("it has more than {} rows", max_rows);
    if (object_is_last_ && has(symbol_, ' ')) {
      object_ = last_word(symbol_);
      symbol_.resize(symbol_.rfind(' '));
    }
    profile_.add(symbol_, self_percent(), mark_ == 'k' ? SampleProfile::kernel : object_);
    if (columns_ == Columns::children_and_self) profile_.add_inclusive(symbol_, percents_.front());
  }

  [[nodiscard]] double self_percent() const {
    const std::size_t count = percents_.size();
    if (columns_ == Columns::unknown && count > 1) {
      throw Error("the perf header is missing or damaged, so which percentage is Self is unknown");
    }
    if (columns_ != Columns::children_and_self) return percents_.front();
    if (count < 2) throw Error("the perf header has Children and Self, and this row only one");
    return splits_by_mode_ ? percents_[1] : percents_[count / 2];  // a group repeats each column
  }

  Columns columns_ = Columns::unknown;
  std::uint64_t events_ = 0, rows_ = 0;
  std::string event_;
  Figure event_count_;
  bool counts_time_ = false;  // in nanoseconds
  bool has_mark_ = false;
  SampleProfile profile_;

  // The layout of the first table, which alone is read.
  bool splits_by_mode_ = false;  // with the columns sys and usr
  bool is_hierarchy_ = false, object_is_last_ = false, ended_ = false;
  std::size_t percent_columns_ = 0;
  double last_percent_ = 0;
  std::set<std::size_t> labels_;  // hashed

  // What is left out: marks without a percentage or a symbol, the reverse, and other tables.
  std::uint64_t unread_ = 0, unmarked_ = 0, later_rows_ = 0;

  // The row being read, which mail may have wrapped.
  std::vector<double> percents_;
  std::size_t words_since_percent_ = 0;
  std::string label_;  // the columns before the mark
  std::string object_, symbol_;
  bool starts_line_ = false;
  char mark_ = 0;
};

}  // namespace

std::unique_ptr<Reader> perf_report_reader() {
  return without_markup(std::make_unique<PerfReport>());
}

}  // namespace gcsim::readers
