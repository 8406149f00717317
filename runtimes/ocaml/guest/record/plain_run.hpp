// What the heap of a plain run would be now, as the model beside the program tells it.
//
// An exact answer makes the program wait until the model has caught up. So routine questions are
// asked ahead, and their answers are collected some epochs later. Which answer is used when depends
// on the epochs alone, so a recording repeats.
#pragma once

#include <utility>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record::ocaml {

class PlainRun {
 public:
  explicit PlainRun(Guest& guest) : guest_(guest) { heap_.known = guest.channel().dialogue.wanted; }

  [[nodiscard]] const PlainHeap& heap() const { return heap_; }
  // In epochs, since the last question.
  [[nodiscard]] std::uint64_t age() const { return age_; }
  void epoch_sent() { ++age_; }

  void ask_ahead() {
    collect();
    if (!heap_.known) return;
    guest_.ask();
    waiting_ = true;
    age_ = 0;
  }

  void ask_now() {
    ask_ahead();
    collect();
  }

  // Waits for the answer, if one is to come.
  void collect() {
    if (std::exchange(waiting_, false)) heap_ = guest_.await_answer();
  }

 private:
  Guest& guest_;
  PlainHeap heap_{};
  bool waiting_ = false;
  std::uint64_t age_ = 0;
};

}  // namespace gcsim::record::ocaml
