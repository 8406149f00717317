#include "runtimes/ocaml/guest/record/sampler.hpp"

namespace gcsim::record::ocaml {
namespace {

constexpr SamplingRate sampling_rate{Bytes{4 << 10}, Bytes{128 << 10}, 8192};

}  // namespace

Bytes Sampler::mean_gap() const {
  return sampling_rate.gap_after(to_bytes(Words{earlier_young_words_ + direct_words_}));
}

std::uint64_t Sampler::draw_gap() {
  return std::geometric_distribution<std::uint64_t>(1 / to_words(mean_gap()).real())(random_);
}

// A gap carries over a collection. Drawing it anew would lose the samples that cause one.
void Sampler::set_trigger(Domain& own) {
  if (!on_) return;
  const std::uint64_t now = young_words(own);
  std::uint64_t& next = own.next_sampled_word;
  if (next < now) next = now + draw_gap();  // Marshal's small results go unseen
  const Value trigger = reinterpret_cast<Value>(runtime_.used_nursery().data()) -
                        sizeof(Value) * (next - now) - sizeof(Value) / 2;
  if (trigger <= *runtime_.sample_trigger()) return;
  *runtime_.sample_trigger() = trigger;
  runtime_.update_limit();
}

void Sampler::trigger_passed(Domain& own, std::size_t words,
                             std::span<const std::uint8_t> lengths) {
  if (!on_) return;
  Value* header = const_cast<Value*>(runtime_.used_nursery().data()) + words;
  std::uint64_t end = young_words(own) - words;
  const auto pass = [&](std::size_t size, int block) {
    header -= size;
    end += size;
    if (own.next_sampled_word >= end) return;
    take(header, size, block);
    own.next_sampled_word = end + draw_gap();
  };
  if (lengths.empty()) pass(words, Runtime::from_c);
  for (int block = static_cast<int>(lengths.size()); block-- > 0;) pass(lengths[block] + 2U, block);
}

void Sampler::block_allocated(Value* header, std::size_t words) {
  direct_words_ += words;
  if (!on_ || next_direct_ >= direct_words_) return;
  take(header, words, Runtime::from_c);
  next_direct_ = direct_words_ + draw_gap();
}

void Sampler::take(Value* header, std::size_t words, int block) {
  log_.add(block_at(header), to_bytes(Words{words}), mean_gap(),
           stacks_.capture(block,
                           earlier_young_words_ + runtime_.used_nursery().size() + direct_words_));
}

void Sampler::epoch_ends(DomainList domains) {
  for (const SampleLog::Pending& sample : log_.pending()) {
    if (!builder_.is_young(sample.handle) &&
        field_count(header_of(sample.handle)) + 1 < to_words(sample.size).count) {
      write_pieces(sample);
    } else {
      log_.write(sample, builder_.place_in_epoch(sample.handle), builder_.sampling());
    }
  }
  log_.clear();
  for (Domain* domain : domains) {
    domain->earlier_young_words += domain->used.size();
    earlier_young_words_ += domain->used.size();
  }
}

// OCaml 4's Marshal builds many objects in one block. Evenly spaced ones share its weight.
void Sampler::write_pieces(const SampleLog::Pending& sample) {
  const std::uint64_t count = 1 + sample.size.count / mean_gap().count;
  const std::uint64_t words = to_words(sample.size).count;
  SampleLog::Pending part = sample;
  part.weight = sample.weight / count;
  const Value* const start = fields(sample.handle) - 1;
  const Value* piece = start;
  for (std::uint64_t i = 0; i < count; ++i) {
    const Value* word = start + (2 * i + 1) * words / (2 * count);
    while (piece + field_count(*piece) < word) piece += field_count(*piece) + 1;
    log_.write(part, builder_.place_in_epoch(block_at(piece)), builder_.sampling());
  }
}

}  // namespace gcsim::record::ocaml
