// The running thread's stack, by the runtime's own backtrace functions.
#pragma once

#include <span>
#include <vector>

#include "runtimes/ocaml/guest/vm/runtime.hpp"
#include "traces/record/guest/sample_log.hpp"

namespace gcsim::record::ocaml {

class CallStacks {
 public:
  CallStacks(Runtime& runtime, SampleLog& log) : runtime_(runtime), log_(log) {}

  // The log knows every place in it. `block` is as for Runtime::call_stack.
  std::span<const SampleLog::Place> capture(int block, std::uint64_t allocated_words);

 private:
  // Returns how many frames it walked.
  std::size_t walk(std::size_t most, int block);
  [[nodiscard]] std::vector<SourceFrame> describe(SampleLog::Place place) const;

  Runtime& runtime_;
  SampleLog& log_;
  std::vector<SampleLog::Place> places_;
  std::vector<SampleLog::Place> deep_places_;
  std::uint64_t deep_places_hold_until_ = 0;

  void* (*first_location_)(SampleLog::Place) = Symbol{"caml_debuginfo_extract"};
  void* (*next_location_)(void*) = Symbol{"caml_debuginfo_next"};
  void (*read_location_)(void*, void* out) = Symbol{"caml_debuginfo_location"};
};

}  // namespace gcsim::record::ocaml
