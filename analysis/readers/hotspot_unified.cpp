// HotSpot's unified log, from JDK 9 on, with any decorators. GraalVM's native image imitates it.
//   [0.202s][info][gc] GC(0) Pause Young (Allocation Failure) 25M->23M(92M) 11.421ms
#include <utility>

#include "analysis/readers/pause_log.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

// Counts the ids that no line has. An id may come late, as collections overlap.
class SkippedIds {
 public:
  void see(double id) {
    constexpr int max_lateness = 16;
    if (id == 0 && highest_ > max_lateness) highest_.reset();  // another run
    if (!highest_) highest_ = id;
    if (id <= *highest_) {
      count_ -= static_cast<double>(std::erase(awaited_, id));
      return;
    }
    count_ += id - *highest_ - 1;
    std::erase_if(awaited_, [&](double it) { return it < id - max_lateness; });
    for (int back = 1; back <= max_lateness && id - back > *highest_; ++back) {
      awaited_.push_back(id - back);
    }
    highest_ = id;
  }

  [[nodiscard]] double count() const { return count_; }

 private:
  Figure highest_;
  std::vector<double> awaited_;
  double count_ = 0;
};

class HotspotUnified final : public Reader {
 public:
  void read(std::string_view line) override {
    // Wrapping may part a pause from its id.
    if (std::exchange(ended_at_id_, false) && line.starts_with("Pause")) {
      recognised_ = true;
      return log_.add_not_understood();
    }
    if (read_stall(line) || log_.read_pacing(line) || read_collection(line)) return;
    read_collector(line);
    if (!looks_like_collection(line)) return;
    log_.add_not_understood(line.front() == '[' ? time_of(line) : Figure());
  }

  void note_source(std::string_view source) override { log_.note_source(source); }

  [[nodiscard]] bool recognised() const override { return recognised_ || has_z_cycles_; }

  Reading finish() override {
    constexpr auto no_pauses =
        "the log has ZGC's cycles but not its pauses; log them with -Xlog:gc*";
    if (has_z_cycles_ && !has_pauses_ && !has_stalls_) throw Error("{}", no_pauses);
    for (const Started& pause : started_) log_.add_not_understood(pause.time);
    log_.add_missing(skipped_.count());
    Reading reading = log_.summarise();
    if (has_stalls_ && !has_pauses_) reading.mark_incomplete(no_pauses);
    if (expects_stalls_ && !has_stalls_) {
      reading.mark_incomplete("a stall started one of ZGC's cycles, and the log has no stalls");
    }
    return reading;
  }

 private:
  struct Started {
    double id;
    const PauseKind* kind;
    Figure time;
    double nested_seconds = 0;
  };
  struct Ended {
    double id = -1, seconds = 0;
    PauseScope scope = PauseScope::other;
    std::string message;
  };

  static constexpr std::size_t max_nesting = 8;

  // From the first decorator that counts time, or else from the date.
  static Figure time_of(std::string_view line) {
    Figure time;
    while (skip_past(line, "[")) {
      std::string_view decorator = take_until(line, ']');
      decorator = take_word(decorator);
      if (const Figure seconds = decimal(decorator, "s")) return seconds;
      if (const Figure ns = decimal(decorator, "ns")) return *ns / 1e9;
      if (const Figure ms = decimal(decorator, "ms")) return *ms / 1e3;
      if (!time) time = date_stamp(decorator);
    }
    return time;
  }

  // At debug level, ZGC also logs the parts of a pause under names that start with "Pause".
  static bool is_part_of_z_pause(std::string_view name) {
    return name.starts_with("Roots") || name.starts_with("Weak Roots") ||
           name.starts_with("Mark Try Complete");
  }

  void read_collector(std::string_view line) {
    constexpr std::pair<std::string_view, std::string_view> collectors[] = {
        {"Serial", "serial"},
        {"Parallel", "parallel"},
        {"G1", "g1"},
        {"Shenandoah", "shenandoah"},
        {"The Z Garbage Collector", "z"},
        {"Epsilon", "epsilon"},
        {"Concurrent Mark Sweep", "cms"}};
    std::string_view name = line;
    if (!skip_past(name, "Using ")) return;
    for (const auto& [logged, short_name] : collectors) {
      // The program's output may follow on the line.
      if (name != logged && !(name.starts_with(logged) && has(line, "[gc"))) continue;
      recognised_ |= line.starts_with('[');
      log_.name_collector(short_name);
      log_.note_time(time_of(line));
    }
  }

  // "Allocation Stall (main) 3.900ms", written when the thread goes on.
  bool read_stall(std::string_view line) {
    const std::size_t at = line.find("Stall (");
    if (at == std::string_view::npos) return false;
    const std::string_view before = line.substr(0, at);
    if (!before.ends_with("Allocation ") && !before.ends_with("Relocation ")) return false;
    std::string_view thread = line.substr(at);
    if (const Figure ms = decimal(last_word(line), "ms"); ms && !has(thread, "ms ")) {
      thread.remove_suffix(last_word(line).size());
      recognised_ = has_stalls_ = true;
      log_.name_collector("z");
      log_.add_stall(thread, *ms / 1e3, time_of(before));
    } else if (!line.ends_with(')') || has(before, "[info")) {  // debug level logs its start too
      log_.add_not_understood(time_of(before));
    }
    return true;
  }

  // Whether the line has a collection's id, and needs no further look.
  bool read_collection(std::string_view line) {
    std::string_view message = line;
    Figure id;
    while (!id && skip_past(message, "GC(")) id = whole(take_until(message, ')'));
    if (!id) return false;
    skipped_.see(*id);
    message = trimmed(message);
    if (message.size() >= 2 && message[1] == ':') message = trimmed(message.substr(2));  // ZGC's
    ended_at_id_ = message.empty();
    if (message.starts_with("Garbage Collection (") || message.starts_with("Minor Collection (") ||
        message.starts_with("Major Collection (")) {
      expects_stalls_ |= has(message, "(Allocation Stall)");
      return has_z_cycles_ = true;
    }
    const bool says_pause = message == "Pause" || skip(message, "Pause ");
    if (!says_pause && !message.starts_with("Incremental GC (") &&
        !message.starts_with("Full GC (")) {
      return false;
    }
    recognised_ = has_pauses_ = true;
    if (has(message, "GC(")) throw Error("several lines of the log have been joined");
    if (is_part_of_z_pause(message)) return true;
    const PauseKind* kind = take_pause_kind(message);
    const Figure ms = decimal(last_word(message), "ms");
    if (kind != nullptr && ms) {
      end(*id, *kind, message,
          {.cause = cause_in(message), .seconds = *ms / 1e3, .end = time_of(line)});
    } else if (kind != nullptr && !has(message, "->")) {
      start({*id, kind, time_of(line)});
    } else {
      log_.add_not_understood(time_of(line));
    }
    return true;
  }

  auto find_started(double id, const PauseKind* kind) {
    return std::ranges::find_if(started_,
                                [&](const Started& it) { return it.id == id && it.kind == kind; });
  }

  // With gc*, a pause also has a line at its start. One that never ends must not go unnoticed.
  void start(const Started& pause) {
    const auto earlier = find_started(pause.id, pause.kind);
    if (earlier != started_.end() && earlier->time == pause.time) return;  // logged twice
    if (earlier != started_.end() || started_.size() == max_nesting) {
      const auto lost = earlier != started_.end() ? earlier : started_.begin();
      log_.add_not_understood(lost->time);
      started_.erase(lost);
    }
    started_.push_back(pause);
  }

  void end(double id, const PauseKind& kind, std::string_view message, LoggedPause pause) {
    // Two outputs, as stdout and stderr, may share a file. Only ZGC repeats a pause under one id.
    if (id == last_.id && message == last_.message && has(message, "->")) return;
    // G1 of JDK 9 and 10 marks in a young pause, which has a cause. CMS's has none.
    pause.scope =
        kind.name == "Initial Mark" && !pause.cause.empty() ? PauseScope::young : kind.scope;
    if (const auto started = find_started(id, &kind); started != started_.end()) {
      pause.nested_seconds = started->nested_seconds;
      started_.erase(started);
    } else if (holds_last_pause(id, kind)) {
      pause.nested_seconds = last_.seconds;
    }
    if (!started_.empty()) started_.back().nested_seconds += pause.seconds;
    log_.name_collector(kind.collector);
    log_.note_heap(message);
    log_.add(pause);
    last_.id = id;
    last_.seconds = pause.seconds;
    last_.scope = pause.scope;
    last_.message = message;
  }

  // Without lines at the start, the inner pause comes first: a full collection that a young one
  // turned into, or the young one of -XX:+CMSScavengeBeforeRemark.
  [[nodiscard]] bool holds_last_pause(double id, const PauseKind& kind) const {
    if (kind.name == "Remark") return cause_in(last_.message) == "CMS Final Remark";
    return kind.scope == PauseScope::young && last_.scope == PauseScope::full && id + 1 == last_.id;
  }

  bool recognised_ = false, ended_at_id_ = false;
  bool has_pauses_ = false, has_stalls_ = false, has_z_cycles_ = false, expects_stalls_ = false;
  std::vector<Started> started_;
  Ended last_;
  SkippedIds skipped_;
  PauseLog log_;
};

}  // namespace

std::unique_ptr<Reader> hotspot_unified_reader() { return std::make_unique<HotspotUnified>(); }

}  // namespace gcsim::readers
