// olly gc-stats --json: an object for each run, on one line unless it has been reformatted.
#include "analysis/readers/markup.hpp"
#include "analysis/readers/olly.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/json_file.hpp"

namespace gcsim::readers {
namespace {

class OllyJson final : public Reader {
 public:
  void read(std::string_view line) override {
    lost_events_ = lost_events_ || tells_of_lost_events(line);
    if (line.front() == '{' && !is_olly_) {
      text_.clear();
      depth_ = 0;
    } else if (text_.empty()) {
      return;
    }
    is_olly_ |= has(line, "\"gc_time\"") || has(line, "\"mean_latency\"") ||
                has(line, "\"distr_latency\"") || has(line, "\"gc_overhead\"");
    text_ += line;
    depth_ += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    if (depth_ > 0 && text_.size() <= max_size) return;
    if (is_olly_) parse();
    text_.clear();
    is_olly_ = false;
  }

  [[nodiscard]] bool recognised() const override { return runs_ > 0 || is_olly_; }

  Reading finish() override {
    if (is_olly_) throw Error("olly's JSON is cut short");
    run_.lost_events = lost_events_;
    return run_.reading(runs_);
  }

 private:
  static constexpr std::size_t max_size = 1 << 16;

  // Some versions print numbers as strings.
  static Figure number(const Json& value) {
    if (value.is_null()) return std::nullopt;
    const Figure figure = value.is_number()   ? Figure(value.get<double>())
                          : value.is_string() ? decimal(value.get<std::string>())
                                              : Figure();
    if (!figure) throw Error("olly's JSON has a {} where a number belongs", value.type_name());
    return figure;
  }

  void parse() {
    if (text_.size() > max_size) throw Error("olly's object is longer than {} bytes", max_size);
    Json in = Json::parse(text_, nullptr, false);
    if (!in.is_object()) {
      throw Error("olly's JSON is not valid: look for a decimal comma, a nan or a cut line");
    }
    const auto at = [&](const char* path) {
      const Json::json_pointer pointer(path);
      return in.contains(pointer) ? number(in[pointer]) : Figure();
    };
    run_ = {};
    run_.wall_seconds = at("/wall_time");
    run_.cpu_seconds = at("/cpu_time");
    run_.gc_seconds = at("/gc_time");
    run_.overhead_percent = at("/gc_overhead");
    run_.resident_kb = at("/max_rss_kb");
    run_.minor_words = at("/allocations/minor_heap");
    run_.major_words = at("/allocations/major_heap");
    run_.promoted_words = at("/allocations/promoted_words");
    if (!run_.major_words) run_.total_words = at("/allocations/total_heap");
    run_.minor_collections = at("/collections/minor");
    run_.major_collections = at("/collections/major");
    run_.forced_collections = at("/collections/forced_major");
    run_.compactions = at("/collections/compactions");
    run_.mean_ms = at("/mean_latency");
    run_.max_ms = at("/max_latency");
    if (const Figure outliers = at("/outliers/count"); outliers > 0.0) run_.outliers = outliers;
    // As an array, the distribution does not say which percentiles it holds.
    if (const Json& latencies = in["distr_latency"]; latencies.is_object()) {
      for (const auto& [key, value] : latencies.items()) {
        const Figure percentile = decimal(key), ms = number(value);
        if (percentile && ms) run_.set_latency(*percentile, *ms);
      }
    }
    ++runs_;
  }

  std::string text_;  // of the object being read
  std::ptrdiff_t depth_ = 0;
  bool is_olly_ = false, lost_events_ = false;
  std::uint64_t runs_ = 0;
  OllyRun run_;
};

}  // namespace

std::unique_ptr<Reader> olly_json_reader() { return without_markup(std::make_unique<OllyJson>()); }

}  // namespace gcsim::readers
