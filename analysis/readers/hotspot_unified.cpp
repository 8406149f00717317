// HotSpot's unified log, from JDK 9 on, with any decorators:
//   [0.202s][info][gc] GC(0) Pause Young (Allocation Failure) 25M->23M(92M) 11.421ms
#include <utility>

#include "analysis/readers/pause_log.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

class HotspotUnified final : public Reader {
 public:
  void read(std::string_view line) override {
    // Wrapping may part a pause from its id.
    if (std::exchange(ended_at_id_, false) && line.starts_with("Pause")) {
      recognised_ = true;
      log_.add_unfinished(1);
    }
    std::string_view message = line;
    if (!skip_past(message, "GC(")) return read_collector(line);
    const std::string_view id = take_until(message, ')');
    std::string_view word = take_word(message);
    if (word.size() == 2 && word.back() == ':') word = take_word(message);  // ZGC's generation
    ended_at_id_ = word.empty();
    has_z_cycles_ |= message.starts_with(" Collection (") && whole(id);
    if (word != "Pause") return;
    if (const Figure number = whole(id)) read_pause(line, *number, message);
  }

  [[nodiscard]] bool recognised() const override { return recognised_ || has_z_cycles_; }

  Reading finish() override {
    if (has_z_cycles_ && !has_pauses_) {
      throw Error("the log has ZGC's cycles but not its pauses; log them with -Xlog:gc*");
    }
    log_.add_unfinished(started_.size());
    return log_.summarise();
  }

 private:
  using Scope = LoggedPause::Scope;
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
      if (name != logged) continue;
      recognised_ |= line.starts_with('[');
      log_.name_collector(short_name);
      log_.note_time(time_of(line));
    }
  }

  void read_pause(std::string_view line, double id, std::string_view message) {
    recognised_ = has_pauses_ = true;
    if (has(message, " GC(")) throw Error("several lines of the log have been joined");
    const Figure ms = decimal(last_word(message), "ms");
    if (!ms) return start(id);
    std::erase(started_, id);

    LoggedPause pause{.cause = cause_in(message), .seconds = *ms / 1e3, .end = time_of(line)};
    if (message.starts_with(" Young") || message.starts_with(" Mixed") ||
        (message.starts_with(" Initial Mark") && !pause.cause.empty())) {
      pause.scope = Scope::young;
    } else if (message.starts_with(" Full")) {
      pause.scope = Scope::full;
    }
    // Serial logs a full collection before the young pause that started earlier and contains it.
    if (pause.scope == Scope::young && id + 1 == last_full_id_) {
      log_.add_overlap(std::min(last_full_seconds_, pause.seconds));
    }
    last_full_id_ = pause.scope == Scope::full ? Figure(id) : Figure();
    last_full_seconds_ = pause.seconds;
    log_.note_heap(message);
    log_.add(pause);
  }

  // With gc*, a pause also has a line at its start. One that never ends must not go unnoticed.
  void start(double id) {
    if (started_.size() == max_nesting) {
      started_.erase(started_.begin());
      log_.add_unfinished(1);
    }
    started_.push_back(id);
  }

  bool recognised_ = false, ended_at_id_ = false;
  bool has_pauses_ = false, has_z_cycles_ = false;
  std::vector<double> started_;
  Figure last_full_id_;
  double last_full_seconds_ = 0;
  PauseLog log_;
};

}  // namespace

std::unique_ptr<Reader> hotspot_unified_reader() { return std::make_unique<HotspotUnified>(); }

}  // namespace gcsim::readers
