// Folded stacks, as flame graphs take them: "main;f;g 12". All below a GC frame is GC time.
#include <utility>

#include "analysis/readers/profile.hpp"
#include "analysis/readers/reader.hpp"
#include "analysis/readers/words.hpp"
#include "traces/error.hpp"

namespace gcsim::readers {
namespace {

class FoldedStacks final : public Reader {
 public:
  void read(std::string_view line) override {
    // Wrapping puts a long stack's count on the next line.
    if (!uncounted_.empty() && whole(line)) {
      --broken_;
      return read_line(std::exchange(uncounted_, {}).append(" ").append(line));
    }
    uncounted_.clear();
    read_line(line);
  }

  [[nodiscard]] bool recognised() const override { return stacks_ > broken_; }

  Reading finish() override {
    Reading reading = profile_.summarise(profile_.listed(), std::nullopt);
    reading.details.insert(reading.details.end(), {{"samples", profile_.listed()},
                                                   {"samples_under_gc", under_gc_},
                                                   {"samples_in_gc_functions", in_gc_}});
    if (broken_ > 0) {
      reading.warn(fmt::format(
          "{} stacks have no count and are left out: lines were cut or wrapped", broken_));
    }
    if (doubtful_ > 0) {
      reading.warn(fmt::format(
          "{} lines of one word and a count are left out, as they may be the program's output",
          doubtful_));
    }
    return reading;
  }

 private:
  static constexpr std::string_view barrier = "caml_modify";

  // A stack of one frame looks much like a program's "total 12", so it must be a known name.
  static bool is_lone_frame(std::string_view text) {
    return !has(text, ' ') &&
           (text.starts_with("caml") || text.starts_with("0x") || text == "[unknown]" ||
            has(text, "__") || (has(text, '_') && activity_of(text) != nullptr));
  }

  static bool holds_a_count(std::string_view stack) {
    skip_past(stack, ";");  // a thread's name may hold a number
    while (skip_past(stack, " ")) {
      if (whole(stack.substr(0, stack.find(' '))) && has(stack, ';')) return true;
    }
    return false;
  }

  void read_line(std::string_view line) {
    const bool has_callers = has(line, ';') && !has(line, "; ");
    const std::string_view count = last_word(line);
    const Figure samples = is_digit(line.back()) ? decimal(count) : Figure();
    if (!samples || *samples < 0 || count.size() == line.size()) {
      if (!has_callers) return;
      ++broken_;
      uncounted_ = line;
      return;
    }
    line.remove_suffix(count.size());
    while (is_space(line.back())) line.remove_suffix(1);
    if (has_callers) {
      ++stacks_;
      if (has(count, ',')) throw Error("the count {} is ambiguous; write digits only", count);
      if (holds_a_count(line)) throw Error("several stacks have been joined into one line");
      add(line, *samples);
    } else if (is_lone_frame(line)) {
      add(line, *samples);
    } else if (!has(line, ' ') && !line.ends_with(':')) {
      ++doubtful_;
    }
  }

  void add(std::string_view stack, double samples) {
    const RuntimeActivity* gc = nullptr;
    const RuntimeActivity* leaf_activity = nullptr;
    std::string_view leaf;
    bool in_barrier = false;
    while (!stack.empty()) {
      leaf = take_until(stack, ';');
      leaf_activity = gc_activity(leaf);
      in_barrier |= gc == nullptr && leaf == barrier;
      if (leaf_activity != nullptr) gc = leaf_activity;
      // Finalisers and signal handlers are the program's, though the collector calls them.
      if (leaf.starts_with("caml_callback")) gc = nullptr;
    }
    if (leaf_activity != nullptr) in_gc_ += samples;
    // What the write barrier marks is on the mutator's account.
    if (in_barrier) return profile_.add(barrier, samples);
    if (gc == nullptr) return profile_.add(leaf, samples);
    profile_.add_gc(*gc, samples);
    under_gc_ += samples;
  }

  const RuntimeActivity* gc_activity(std::string_view frame) {
    if (const auto known = frames_.find(frame); known != frames_.end()) return known->second;
    if (frames_.size() == SampleProfile::max_functions) frames_.clear();
    const RuntimeActivity* activity = activity_of(bare_symbol(frame));
    return frames_[std::string(frame)] =
               activity != nullptr && activity->is_gc ? activity : nullptr;
  }

  std::uint64_t stacks_ = 0, broken_ = 0, doubtful_ = 0;
  std::string uncounted_;  // the line before, if it was a stack without a count
  double under_gc_ = 0, in_gc_ = 0;
  std::map<std::string, const RuntimeActivity*, std::less<>> frames_;
  SampleProfile profile_;
};

}  // namespace

std::unique_ptr<Reader> folded_stacks_reader() { return std::make_unique<FoldedStacks>(); }

}  // namespace gcsim::readers
