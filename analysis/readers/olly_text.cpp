// The table that olly gc-stats prints.
#include "analysis/readers/markup.hpp"
#include "analysis/readers/olly.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

class OllyText final : public Reader {
 public:
  void read(std::string_view line) override {
    lost_events_ = lost_events_ || tells_of_lost_events(line);
    const bool has_time = has(line, "(s):");
    recognised_ |= (has_time && has(line, "GC time (s):")) || has(line, "GC latency profile") ||
                   (has(line, '%') && has(line, "GC overhead (% of"));
    if (!recognised_ && !has_time) return;
    if (is_digit(line.front()) && !has(line, ':')) return read_row(line);
    if (skip_past(line, "Beyond histogram")) return read_outliers(line);
    table_ = table_headed(line);
    has_percentiles_ |= table_ == Rows::latencies;
    for (const Label& label : labels) {
      if (std::string_view rest = line; skip_past(rest, label.text)) read_value(label, rest);
    }
    if (skip_past(line, "Major Gen:") && skip_past(line, "collections")) {
      run_.forced_collections = whole(take_word(line));
    }
  }

  [[nodiscard]] bool recognised() const override { return recognised_; }

  Reading finish() override {
    if (!run_.gc_seconds && !run_.max_ms) throw Error("olly's report has no times or latencies");
    run_.lost_events = lost_events_;
    Reading reading = run_.reading(runs_);
    if (stray_rows_ > 1) reading.warn(warning::rows_without_header());
    if (unread_rows_ > 0) {
      reading.warn(warning::unread_rows(unread_rows_));
    }
    if (has_percentiles_ && !run_.p50_ms) {
      reading.warn(warning::damaged_percentiles());
    }
    return reading;
  }

 private:
  enum class Rows : std::uint8_t { none, domains, allocations, latencies };
  struct Label {
    std::string_view text;
    Figure OllyRun::*figure;
    bool is_count;
  };
  static constexpr std::size_t max_domains = 4096;
  static constexpr Label labels[] = {
      {"Wall time (s):", &OllyRun::wall_seconds, false},
      {"CPU time (s):", &OllyRun::cpu_seconds, false},
      {"GC time (s):", &OllyRun::gc_seconds, false},
      {"GC overhead (% of CPU time):", &OllyRun::overhead_percent, false},
      {"Max RSS (kB):", &OllyRun::resident_kb, true},
      {"Mean (ms):", &OllyRun::mean_ms, false},
      {"max (ms):", &OllyRun::max_ms, false},
      {"Total heap:", &OllyRun::total_words, true},
      {"Minor heap:", &OllyRun::minor_words, true},
      {"Major heap:", &OllyRun::major_words, true},
      {"Promoted words:", &OllyRun::promoted_words, true},
      {"Minor Gen:", &OllyRun::minor_collections, true},
      {"Major Gen:", &OllyRun::major_collections, true},
      {"Compactions:", &OllyRun::compactions, true}};

  static Rows table_headed(std::string_view line) {
    if (has(line, "Percentile")) return Rows::latencies;
    if (!line.starts_with("Domain")) return Rows::none;
    return has(line, "Wall") ? Rows::domains : has(line, "Minor") ? Rows::allocations : Rows::none;
  }

  // The line has a mean and a maximum of its own, which are not a second run's.
  void read_outliers(std::string_view line) {
    table_ = Rows::none;
    if (skip_past(line, "):")) run_.outliers = whole(take_word(line));
  }

  // A report begins with the wall time or, if it has latencies only, with their mean.
  [[nodiscard]] bool starts_a_run(const Label& label) const {
    return label.figure == &OllyRun::wall_seconds
               ? has_values_
               : label.figure == &OllyRun::mean_ms && run_.mean_ms.has_value();
  }

  void read_value(const Label& label, std::string_view rest) {
    std::string_view word = take_word(rest);
    word = word.substr(0, word.find_last_not_of(",%]") + 1);
    const Figure value = label.is_count ? whole(word) : decimal(word);
    if (!value) throw Error("expected a plain number after '{}', not '{:.40}'", label.text, word);
    if (const std::string_view next = take_word(rest); !next.empty() && is_digit(next.front())) {
      throw Error("the number after '{}' has a space in it", label.text);
    }
    if (starts_a_run(label)) {
      run_ = {};
      ++runs_;
    }
    // On OCaml 5.3 olly prints the total twice: without the major heap, and then with it.
    Figure& figure = run_.*label.figure;
    if (figure && figure != value && label.figure != &OllyRun::total_words) {
      throw Error("one run has two values for '{}'; keep one whole report", label.text);
    }
    figure = value;
    has_values_ = true;
  }

  void read_row(std::string_view line) {
    const std::string_view key = take_word(line);
    const Figure first = decimal(key), second = decimal(take_word(line));
    const Figure third = decimal(take_word(line));
    if (table_ == Rows::none) {
      if (first && second) ++stray_rows_;
    } else if (table_ == Rows::latencies && first && !whole(key) && second && !third) {
      run_.set_latency(*first, *second);
    } else if (table_ == Rows::domains && whole(key) && second && third) {
      if (run_.domains.size() == max_domains) throw Error("it has over {} domains", max_domains);
      run_.domains.push_back({std::string(key), *second, *third});
    } else if (table_ != Rows::allocations) {
      ++unread_rows_;
    }
  }

  bool recognised_ = false, has_percentiles_ = false, has_values_ = false, lost_events_ = false;
  Rows table_ = Rows::none;
  std::uint64_t runs_ = 1, stray_rows_ = 0, unread_rows_ = 0;
  OllyRun run_;
};

}  // namespace

std::unique_ptr<Reader> olly_text_reader() { return without_markup(std::make_unique<OllyText>()); }

}  // namespace gcsim::readers
