// The table that olly gc-stats prints.
#include "analysis/readers/olly.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

class OllyText final : public Reader {
 public:
  void read(std::string_view line) override {
    const bool has_time = has(line, "(s):");
    recognised_ |= (has_time && has(line, "GC time (s):")) || has(line, "GC latency profile") ||
                   (has(line, '%') && has(line, "GC overhead (%"));
    if (!recognised_ && !has_time) return;
    if (is_digit(line.front()) && !has(line, ':')) return read_row(line);
    table_ = has(line, "Percentile")                           ? Rows::latencies
             : line.starts_with("Domain") && has(line, "Wall") ? Rows::domains
                                                               : Rows::none;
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
    Reading reading = run_.reading(runs_);
    if (stray_rows_ > 1) reading.warn("rows without a header are left out: a header is damaged");
    if (has_percentiles_ && !run_.p50_ms) {
      reading.warn("the table of percentiles is cut, or its rows are joined or have a prefix");
    }
    return reading;
  }

 private:
  enum class Rows : std::uint8_t { none, domains, latencies };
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

  void read_value(const Label& label, std::string_view rest) {
    std::string_view word = take_word(rest);
    word = word.substr(0, word.find_last_not_of(",%]") + 1);
    const Figure value = label.is_count ? whole(word) : decimal(word);
    if (!value) throw Error("expected a plain number after '{}', not '{:.40}'", label.text, word);
    if (run_.*label.figure) {
      run_ = {};
      ++runs_;
    }
    run_.*label.figure = value;
  }

  void read_row(std::string_view line) {
    const std::string_view key = take_word(line);
    const Figure first = decimal(key), second = decimal(take_word(line));
    const Figure third = decimal(take_word(line));
    if (!first || !second) return;
    if (table_ == Rows::latencies) {
      run_.set_latency(*first, *second);
    } else if (table_ == Rows::domains && third) {
      if (run_.domains.size() == max_domains) throw Error("it has over {} domains", max_domains);
      run_.domains.push_back({std::string(key), *second, *third});
    } else {
      ++stray_rows_;
    }
  }

  bool recognised_ = false, has_percentiles_ = false;
  Rows table_ = Rows::none;
  std::uint64_t runs_ = 1, stray_rows_ = 0;
  OllyRun run_;
};

}  // namespace

std::unique_ptr<Reader> olly_text_reader() { return std::make_unique<OllyText>(); }

}  // namespace gcsim::readers
