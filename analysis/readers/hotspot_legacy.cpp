// The log of JDK 8 and earlier, and of GraalVM's older native images. A pause is a bracket,
// which may span lines and hold other brackets, other output and other pauses:
//   3.117: [GC (Allocation Failure) [PSYoungGen: 70K->22K(82K)] 70K->22K(93K), 0.5437135 secs]
#include <utility>

#include "analysis/readers/hotspot_brackets.hpp"
#include "analysis/readers/pause_log.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"

namespace gcsim::readers {
namespace {

class HotspotLegacy final : public Reader {
 public:
  void read(std::string_view line) override {
    // For speed: a unified log has many brackets, and none of them is a pause.
    if (!recognised_ && line.front() == '[' && has(line, "] GC(")) return;
    if (log_.read_pacing(line)) return;
    read_g1_sizes(line);
    while (!line.empty()) {
      const auto* bracket = std::ranges::find_if(line, [](char c) { return c == '[' || c == ']'; });
      const std::string_view text(line.begin(), bracket);
      line = {bracket, line.end()};
      read_text(text);
      if (skip(line, "[")) {
        open_bracket(text, line);
      } else if (skip(line, "]")) {
        close_bracket(text);
      }
    }
  }

  void note_source(std::string_view source) override { log_.note_source(source); }

  [[nodiscard]] bool recognised() const override { return recognised_; }

  Reading finish() override {
    while (!open_.empty()) abandon_outermost();
    if (announced_) log_.add_not_understood();
    return log_.summarise();
  }

 private:
  struct OpenPause {
    Figure start, end;
    std::string head{};       // the start of its own text, without inner brackets
    std::uint64_t depth = 0;  // of the brackets that are open in it
    bool marks = false, collects_old = false, in_young_part = false;
    Figure young_seconds{};
    double nested_seconds = 0;
  };

  static constexpr std::size_t max_head = 120, max_tail = 60, max_nesting = 3;

  // After a pause: "[Eden: 5M(5M)->0B(6M) Survivors: 7M->1M Heap: 49M(64M)->44M(64M)]". The
  // heap's sizes end the bracket, on whichever line wrapping has put them.
  void read_g1_sizes(std::string_view line) {
    in_g1_sizes_ |= skip_past(line, "[Eden:");
    if (!in_g1_sizes_ || !has(line, ']')) return;
    log_.note_heap(take_until(line, ']'));
    in_g1_sizes_ = false;
  }

  void read_text(std::string_view text) {
    if (text.empty()) return;
    if (open_.empty()) {
      if (looks_like_collection(text)) log_.add_not_understood(other_time_);
      return;
    }
    // Wrapping may part a duration from its unit.
    if (tail_.size() > max_tail) tail_.erase(0, tail_.size() - max_tail);
    (tail_ += ' ') += text.substr(text.size() - std::min(text.size(), max_tail));
    OpenPause& pause = open_.back();
    if (pause.depth > 0) return;
    if (pause.head.size() < max_head) (pause.head += text.substr(0, max_head)) += ' ';
    pause.marks |= has_lone_size(text);
    log_.note_heap(text);
  }

  void open_bracket(std::string_view before, std::string_view& inside) {
    if (skip_false_bracket(inside)) return;
    tail_.clear();
    if (opens_pause(inside)) {
      if (open_.size() == max_nesting) abandon_outermost();
      open_.push_back({time_before_bracket(before), take_native_stamp(inside)});
      other_depth_ = 0;
    } else if (!open_.empty()) {
      if (open_.back().depth++ == 0) note_part(open_.back(), inside);
      if (inside.starts_with("CMS, ") && std::exchange(precleans_, false)) skip_past(inside, "]");
    } else if (other_depth_++ == 0) {
      other_time_ = before.ends_with(": ") ? time_before_bracket(before) : Figure();
      precleans_ = inside.starts_with("Preclean");
    }
  }

  // The generations that a pause works on show the collector, and whether it became a full one.
  void note_part(OpenPause& pause, std::string_view name) {
    skip(name, "AS");  // as in ASParNew, with -XX:+UseAdaptiveSizePolicy
    pause.in_young_part = false;
    if (skip(name, "PSYoungGen")) {
      log_.name_collector("parallel");
    } else if (skip(name, "DefNew")) {
      log_.name_collector("serial");
      pause.in_young_part = true;
    } else if (skip(name, "ParNew")) {
      log_.name_collector("cms");
      pause.in_young_part = true;
    } else if (skip(name, "Tenured")) {
      log_.name_collector("serial");
      pause.collects_old = true;
    } else if (skip(name, "CMS")) {
      log_.name_collector("cms");
      pause.collects_old |= !name.starts_with('-');  // not "CMS-concurrent-mark"
    } else if (skip(name, "1 CMS-")) {
      log_.name_collector("cms");
      pause.marks = true;
    }
  }

  void close_bracket(std::string_view text) {
    if (open_.empty()) {
      const bool ends_precleaning = std::exchange(precleans_, false);
      if (other_depth_ > 0) {
        --other_depth_;
      } else if (!ends_precleaning && closing_duration(text) && !looks_like_collection(text)) {
        log_.add_not_understood();  // the end of a pause whose start is lost
      }
      return;
    }
    OpenPause& pause = open_.back();
    const Figure seconds =
        pause.depth == 0 || pause.in_young_part ? closing_duration(tail_) : Figure();
    const bool announces = pause.head.starts_with("Pause") && tail_.ends_with(" start");
    tail_.clear();
    if (pause.depth > 0) {
      if (--pause.depth == 0 && pause.in_young_part) pause.young_seconds = seconds;
    } else if (is_other_gc_bracket(pause.head)) {  // wrapped after "GC", it looked like a pause
      open_.pop_back();
    } else if (announces) {
      if (std::exchange(announced_, true)) log_.add_not_understood();
      recognised_ = true;
      open_.pop_back();
    } else if (seconds) {
      close_pause(*seconds);
    }
  }

  void close_pause(double seconds) {
    const OpenPause pause = std::move(open_.back());
    open_.pop_back();
    recognised_ = true;
    std::optional<LoggedPause> logged = classify(pause);
    // Pauses that took longer than this one were not inside it: it had been cut short.
    if (!logged || pause.nested_seconds > seconds) return log_.add_not_understood(pause.start);
    logged->seconds = seconds;
    logged->nested_seconds = pause.nested_seconds;
    logged->end = pause.end;
    // Shenandoah stamps the end of a pause whose start it has announced.
    const bool stamps_end = std::exchange(announced_, false);
    if (pause.start) logged->end = *pause.start + (stamps_end ? 0 : seconds);
    if (!open_.empty()) open_.back().nested_seconds += seconds;
    log_.add(*logged);
  }

  std::optional<LoggedPause> classify(const OpenPause& pause) {
    std::string_view head = pause.head;
    LoggedPause logged;
    if (skip(head, "Pause ")) {
      if (take_pause_kind(head) == nullptr) return std::nullopt;
      log_.name_collector("shenandoah");
    } else if (skip(head, "Full GC")) {
      logged.scope = PauseScope::full;
      if (pause.end || has(head, "(CollectOn")) log_.name_collector(native_image);
    } else if (skip(head, "Incremental GC")) {
      logged.scope = PauseScope::young;
      log_.name_collector(native_image);
    } else if (skip(head, "GC pause")) {
      logged.scope = PauseScope::young;
      log_.name_collector("g1");
    } else if (skip(head, "GC cleanup")) {
      // It has no sizes if a full collection cut the cycle short.
      if (has(head, "->")) logged.scope = PauseScope::cycle_end;
      log_.name_collector("g1");
    } else if (skip(head, "GC remark")) {
      log_.name_collector("g1");
    } else if (!skip(head, "GC")) {
      return std::nullopt;
    } else if (pause.collects_old) {  // the JVM counts both collections
      logged.scope = PauseScope::full;
      logged.young_seconds = pause.young_seconds;
    } else if (!pause.marks) {
      logged.scope = PauseScope::young;
    } else {
      logged.young_seconds = pause.young_seconds;
    }
    logged.cause = cause_in(head);
    return logged;
  }

  void abandon_outermost() {
    recognised_ |= open_.front().start.has_value();
    log_.add_not_understood(open_.front().start);
    open_.erase(open_.begin());
  }

  bool recognised_ = false, in_g1_sizes_ = false;
  bool announced_ = false;       // by Shenandoah's "[Pause Init Mark, start]"
  std::vector<OpenPause> open_;  // the outermost first
  std::string tail_;             // the end of the text since the last bracket

  // Brackets outside any pause.
  std::uint64_t other_depth_ = 0;
  Figure other_time_;
  // CMS's own thread has a bracket open. If a pause begins, it closes that after the pause, or
  // while the pause waits for it in "[CMS".
  bool precleans_ = false;

  PauseLog log_;
};

}  // namespace

std::unique_ptr<Reader> hotspot_legacy_reader() { return std::make_unique<HotspotLegacy>(); }

}  // namespace gcsim::readers
