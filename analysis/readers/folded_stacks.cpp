// Folded stacks, as flame graphs take them: "main;f;g 12". All below a GC frame is GC time.
#include <utility>

#include "analysis/readers/markup.hpp"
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
    // A missing count could be of any size, so the rest would not even give a bound.
    if (broken_ > 0) {
      throw Error("{} of the stacks have no count: lines were cut or wrapped; mend or remove them",
                  broken_);
    }
    for (const auto& [name, samples] : common_leaves_) {
      if (neighbours_.owner_of(name) == Neighbours::Owner::runtime) in_gc_ += samples;
    }
    profile_.add_unread(doubtful_);
    Reading reading = profile_.summarise(profile_.listed() + doubtful_samples_, std::nullopt);
    reading.details.insert(reading.details.end(), {{"samples", profile_.listed()},
                                                   {"samples_under_gc", under_gc_},
                                                   {"samples_in_gc_functions", in_gc_}});
    if (doubtful_ > 0) {
      reading.warn(warning::doubtful_stacks(doubtful_));
    }
    return reading;
  }

 private:
  static constexpr std::string_view barrier = "caml_modify";

  // A stack of one frame looks much like a program's "total 12", so it must be a known name.
  static bool is_lone_frame(std::string_view text) {
    return !has(text, ' ') &&
           (text.starts_with("caml") || text.starts_with("0x") || text == "[unknown]" ||
            has(text, "__") || is_ocaml_symbol(bare_symbol(text)));
  }

  // Prose has a space after a semicolon, and so has a frame such as Rust's "[u8; 4]".
  static bool joins_frames(std::string_view line) {
    while (skip_past(line, ";")) {
      if (!line.empty() && !is_space(line.front())) return true;
    }
    return false;
  }

  static bool holds_a_count(std::string_view stack) {
    skip_past(stack, ";");  // a thread's name may hold a number
    while (skip_past(stack, " ")) {
      if (whole(stack.substr(0, stack.find(' '))) && has(stack, ';')) return true;
    }
    return false;
  }

  void read_line(std::string_view line) {
    const bool has_callers = joins_frames(line);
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
      if (has(line, ' ') && whole(last_word(line))) {
        throw Error("the stack has two counts, or a space in its count; keep one, of digits only");
      }
      add(line, *samples);
    } else if (is_lone_frame(line)) {
      add(line, *samples);
    } else if (!has(line, ' ') && !line.ends_with(':')) {
      ++doubtful_;
      doubtful_samples_ += *samples;
    }
  }

  struct Frame {
    RuntimeFunction function;
    bool is_barrier, calls_back;
    bool is_foreign;  // a named function that is neither OCaml's nor the runtime's
  };

  void add(std::string_view stack, double samples) {
    const RuntimeActivity* gc = nullptr;
    std::string_view leaf;
    bool in_barrier = false, leaf_is_gc = false, caller_is_foreign = false, is_foreign = false;
    for (bool is_root = true; !stack.empty(); is_root = false) {
      leaf = take_until(stack, ';');
      const Frame& frame = frame_named(leaf);
      leaf_is_gc = frame.function.is_gc() && (frame.function.is_certain || gc != nullptr);
      in_barrier |= gc == nullptr && frame.is_barrier;
      if (leaf_is_gc) gc = frame.function.activity;
      // Finalisers and signal handlers are the program's, though the collector calls them.
      if (frame.calls_back) gc = nullptr;
      // The root is the process's name. A common name is taken to be its caller's kin.
      caller_is_foreign = is_foreign;
      if (frame.function.activity == nullptr || frame.function.is_certain) {
        is_foreign = frame.is_foreign && !is_root;
      }
    }
    if (leaf_is_gc) in_gc_ += samples;
    // What the write barrier marks is on the mutator's account.
    if (in_barrier) return profile_.add(barrier, samples);
    if (gc == nullptr) {
      const RuntimeFunction function = frame_named(leaf).function;
      const bool is_namesake = caller_is_foreign && function.is_gc() && !function.is_certain;
      if (function.is_gc() && !is_namesake)
        common_leaves_[std::string(bare_symbol(leaf))] += samples;
      return profile_.add(leaf, samples, is_namesake ? "another library" : "");
    }
    profile_.add_gc(*gc, samples);
    under_gc_ += samples;
  }

  const Frame& frame_named(std::string_view name) {
    if (const auto known = frames_.find(name); known != frames_.end()) return known->second;
    if (frames_.size() == SampleProfile::max_functions) frames_.clear();
    const std::string_view bare = bare_symbol(name);
    const RuntimeFunction function = runtime_function(bare);
    // Its time is added by activity, but its name tells which runtime this is.
    if (function.is_certain) profile_.add(bare, 0);
    neighbours_.add(bare);
    return frames_[std::string(name)] = {function, bare == barrier,
                                         bare.starts_with("caml_callback") || runs_callbacks(bare),
                                         !is_unnamed(bare) && !is_ocaml_symbol(bare)};
  }

  std::uint64_t stacks_ = 0, broken_ = 0, doubtful_ = 0;
  std::string uncounted_;  // the line before, if it was a stack without a count
  double under_gc_ = 0, in_gc_ = 0, doubtful_samples_ = 0;
  std::map<std::string, Frame, std::less<>> frames_;
  Shares common_leaves_;  // such as mark, in stacks that do not show whose they are
  Neighbours neighbours_;
  SampleProfile profile_;
};

}  // namespace

std::unique_ptr<Reader> folded_stacks_reader() {
  return without_markup(std::make_unique<FoldedStacks>());
}

}  // namespace gcsim::readers
