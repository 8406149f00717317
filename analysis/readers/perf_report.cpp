// perf report, from --stdio or pasted from its browser. A row is percentages, other columns, a
// mark such as [.] and a symbol. Call chains have no mark, and so are passed over.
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
    if (std::string_view rest = line; skip_past(rest, "Event count (approx.):")) {
      event_count_ = whole(take_word(rest));
    }
    if (has(line, "Children") && has(line, "Self")) {
      columns_ = Columns::children_and_self;
    } else if (has(line, "Overhead") && (has(line, "Symbol") || events_ > 0)) {
      columns_ = Columns::overhead;
    }
    if (has(line, '%') || (!percents_.empty() && words_since_percent_ < max_columns)) {
      read_words(line);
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
    Reading reading = profile_.summarise(100, seconds);
    reading.unnamed = heaviest_first(unnamed_);
    reading.details.emplace_back("rows", rows_);
    if (columns_ == Columns::unknown) {
      reading.warn("the perf header is missing or damaged; the percentages are taken as self time");
    }
    if (events_ > 1) reading.warn("the report has several events, and only the first is read");
    if (!counts_time_ && !event_.empty() && !has(event_, "cycles")) {
      reading.warn(fmt::format("the shares are of the event {}, not of time", event_));
    }
    return reading;
  }

 private:
  enum class Columns : std::uint8_t { unknown, overhead, children_and_self };
  static constexpr std::size_t max_columns = 16;

  void start_event(std::string_view line) {
    if (rows_ == 0) events_ = 0;  // an event without samples has no table
    if (++events_ > 1 || !skip_past(line, "'")) return;
    event_ = take_until(line, '\'');
    counts_time_ = event_.starts_with("cpu-clock") || event_.starts_with("task-clock");
  }

  void read_words(std::string_view line) {
    bool after_percent = false;
    while (!line.empty()) {
      const std::string_view word = take_word(line);
      const Figure percent = decimal(word, "%");
      if (percent >= 0.0) {
        end_row();
        if (!after_percent) percents_.clear();
        percents_.push_back(percent.value_or(0));
        words_since_percent_ = 0;
        mark_ = 0;
      } else if (mark_ != 0) {
        // The browser draws a scroll bar, and empty columns hold a dash.
        const bool is_text = word != "-" && static_cast<unsigned char>(word.front()) < 0x80;
        if (is_text) symbol_.append(symbol_.empty() ? "" : " ").append(word);
      } else if (!percents_.empty() && word.size() == 3 && word[0] == '[' && word[2] == ']' &&
                 has(".kguH", word[1])) {
        mark_ = word[1];
        has_mark_ = true;
      } else {
        object_ = word;
        ++words_since_percent_;
      }
      after_percent = percent.has_value();
    }
    end_row();
  }

  void end_row() {
    if (symbol_.empty()) return;
    // An address in the kernel or in a library cannot be the collector's.
    const bool elsewhere =
        mark_ == 'k' || object_ == "[vdso]" ||
        (has(object_, ".so") && !has(object_, "asmrun") && !has(object_, "caml"));
    if (elsewhere && is_unnamed(symbol_)) symbol_ = "unnamed, in " + object_;
    if (is_unnamed(symbol_) && !object_.empty()) unnamed_[object_] += self_percent() / 100;
    profile_.add(symbol_, self_percent());
    ++rows_;
    percents_.clear();
    symbol_.clear();
    object_.clear();
    mark_ = 0;
  }

  [[nodiscard]] double self_percent() const {
    const std::size_t count = percents_.size();
    if (columns_ == Columns::unknown && count > 1) {
      throw Error("the perf header is missing or damaged, so which percentage is Self is unknown");
    }
    if (columns_ != Columns::children_and_self) return percents_.front();
    if (count < 2) throw Error("the perf header has Children and Self, and this row only one");
    return percents_[count / 2];  // a group of events repeats each column
  }

  Columns columns_ = Columns::unknown;
  std::uint64_t events_ = 0, rows_ = 0;
  std::string event_;
  Figure event_count_;
  bool counts_time_ = false;  // in nanoseconds
  bool has_mark_ = false;
  SampleProfile profile_;
  Shares unnamed_;  // by executable

  // The row being read, which mail may have wrapped.
  std::vector<double> percents_;
  std::size_t words_since_percent_ = 0;
  std::string object_, symbol_;
  char mark_ = 0;
};

}  // namespace

std::unique_ptr<Reader> perf_report_reader() { return std::make_unique<PerfReport>(); }

}  // namespace gcsim::readers
