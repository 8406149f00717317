// Samples allocation by borrowing the trigger of Gc.Memprof, which stays off.
#pragma once

#include <random>

#include "runtimes/ocaml/guest/record/call_stacks.hpp"
#include "runtimes/ocaml/guest/record/epoch_builder.hpp"

namespace gcsim::record::ocaml {

class Sampler {
 public:
  Sampler(Runtime& runtime, EpochBuilder& builder) : runtime_(runtime), builder_(builder) {}

  // gcsim's triggers lie between two words. That tells them from Memprof's, and a poll, which also
  // fires where the allocation pointer equals the limit, cannot fire again and again.
  static bool is_ours(Value trigger) { return trigger % sizeof(Value) != 0; }

  // After the runtime has put the trigger at the nursery's start.
  void set_trigger(Domain& own);
  // One bump of `words` passed it. Several blocks may share a bump, the lowest first in `lengths`,
  // which is empty for an allocation by C code.
  void trigger_passed(Domain& own, std::size_t words, std::span<const std::uint8_t> lengths);
  void block_allocated(Value* header, std::size_t words);
  // Once the epoch's objects have their ids.
  void epoch_ends(DomainList domains);
  void add_domain(Domain& domain) { domain.next_sampled_word = draw_gap(); }
  // The program wants the trigger for itself.
  void stop() { on_ = false; }

 private:
  void take(Value* header, std::size_t words, int block);
  void write_pieces(const SampleLog::Pending& sample);
  [[nodiscard]] Bytes mean_gap() const;
  std::uint64_t draw_gap();
  [[nodiscard]] std::uint64_t young_words(const Domain& own) const {
    return own.earlier_young_words + runtime_.used_nursery().size();
  }

  Runtime& runtime_;
  EpochBuilder& builder_;
  SampleLog log_;
  CallStacks stacks_{runtime_, log_};
  std::mt19937_64 random_{17};  // NOLINT(cert-msc32-c,cert-msc51-cpp): recordings are to repeat
  bool on_ = runtime_.sample_trigger() != nullptr;
  std::uint64_t earlier_young_words_ = 0;  // of all domains
  std::uint64_t direct_words_ = 0;
  std::uint64_t next_direct_ = draw_gap();  // the word that is sampled next
};

}  // namespace gcsim::record::ocaml
