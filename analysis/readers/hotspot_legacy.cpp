// The log of JDK 8 and earlier. A pause is a bracket, which may hold others and span lines:
//   3.117: [GC (Allocation Failure) [PSYoungGen: 70K->22K(82K)] 70K->22K(93K), 0.5437135 secs]
#include "analysis/readers/pause_log.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"

namespace gcsim::readers {
namespace {

class HotspotLegacy final : public Reader {
 public:
  void read(std::string_view line) override {
    if (depth_ == 0) read_g1_sizes(line);
    if (depth_ > 0 && (find_pause(line) != std::string_view::npos || outer_.size() > max_size)) {
      abandon();
    }
    while (!line.empty()) {
      if (depth_ == 0 && !open(line)) return;
      follow_brackets(line);
    }
    if (depth_ > 0) outer_ += ' ';
  }

  [[nodiscard]] bool recognised() const override { return recognised_; }

  Reading finish() override {
    if (depth_ > 0) abandon();
    return log_.summarise();
  }

 private:
  using Scope = LoggedPause::Scope;
  static constexpr std::size_t max_size = 1 << 16;

  static std::size_t find_pause(std::string_view line) {
    for (std::size_t at = line.find('['); at != std::string_view::npos;
         at = line.find('[', at + 1)) {
      std::string_view rest = line.substr(at + 1);
      if (rest.starts_with("Full GC") || rest == "Full") return at;
      if (!skip(rest, "GC")) continue;
      const std::string_view word = take_word(rest);
      if (word.empty() || is_digit(word.front()) || has("([-", word.front()) || word == "pause" ||
          word.starts_with("remark") || word.starts_with("cleanup")) {
        return at;
      }
    }
    return std::string_view::npos;
  }

  // Before the bracket come a date, the uptime and an id, each optional and ending in a colon.
  static Figure time_before(std::string_view text) {
    Figure uptime, date;
    while (!text.empty()) {
      const std::string_view word = take_word(text);
      if (const Figure seconds = decimal(word, ":")) uptime = seconds;
      if (!date) date = date_stamp(word.substr(0, word.size() - 1));
    }
    return uptime ? uptime : date;
  }

  // After a pause: "[Eden: 5M(5M)->0B(6M) Survivors: 7M->1M Heap: 49M(64M)->44M(64M)]". The
  // heap's sizes end the bracket, on whichever line wrapping has put them.
  void read_g1_sizes(std::string_view line) {
    in_g1_sizes_ |= skip_past(line, "[Eden:");
    if (!in_g1_sizes_ || !has(line, ']')) return;
    log_.note_heap(take_until(line, ']'));
    in_g1_sizes_ = false;
  }

  bool open(std::string_view& line) {
    const std::size_t at = find_pause(line);
    if (at == std::string_view::npos) return false;
    start_ = time_before(line.substr(0, at));
    line.remove_prefix(at + 1);
    depth_ = 1;
    outer_.clear();
    scope_ = Scope::young;
    return true;
  }

  void follow_brackets(std::string_view& line) {
    while (depth_ > 0 && !line.empty()) {
      const auto* bracket = std::ranges::find_if(line, [](char c) { return c == '[' || c == ']'; });
      if (depth_ == 1) outer_.append(line.begin(), bracket);
      line = {bracket, line.end()};
      if (skip(line, "[")) {
        ++depth_;
        note_part(line);
      } else if (skip(line, "]") && --depth_ == 0) {
        close();
      }
    }
  }

  // The generations that a pause works on show the collector, and whether it became a full one.
  void note_part(std::string_view text) {
    if (text.starts_with("PSYoungGen")) log_.name_collector("parallel");
    if (text.starts_with("DefNew") || text.starts_with("Tenured")) log_.name_collector("serial");
    if (text.starts_with("ParNew") || text.starts_with("CMS")) log_.name_collector("cms");
    if (text.starts_with("Tenured") || (skip(text, "CMS") && !text.starts_with('-'))) {
      scope_ = Scope::full;
    }
    if (text.starts_with("1 CMS-")) scope_ = Scope::other;  // an initial mark or a remark
  }

  void close() {
    std::string_view text = outer_;
    if (text.starts_with("GC concurrent")) return;  // wrapped after "GC", it looked like a pause
    if (!text.ends_with(" secs")) return abandon();
    text = text.substr(0, text.find_last_not_of(' ', text.size() - 5) + 1);
    const Figure seconds = decimal(last_word(text));
    if (!seconds) return abandon();
    recognised_ = true;
    const bool marks = text.starts_with("GC remark") || text.starts_with("GC cleanup");
    if (marks || text.starts_with("GC pause")) log_.name_collector("g1");
    if (marks || has(text, "(CMS ")) scope_ = Scope::other;
    if (text.starts_with("Full")) scope_ = Scope::full;
    log_.note_heap(text);
    log_.add({scope_, cause_in(text), *seconds, start_ ? Figure(*start_ + *seconds) : Figure()});
  }

  void abandon() {
    recognised_ |= start_.has_value();
    log_.add_unfinished(1);
    depth_ = 0;
  }

  bool recognised_ = false, in_g1_sizes_ = false;
  PauseLog log_;

  // The pause being read.
  std::uint64_t depth_ = 0;
  std::string outer_;  // its text, without inner brackets
  Figure start_;
  Scope scope_ = Scope::young;
};

}  // namespace

std::unique_ptr<Reader> hotspot_legacy_reader() { return std::make_unique<HotspotLegacy>(); }

}  // namespace gcsim::readers
