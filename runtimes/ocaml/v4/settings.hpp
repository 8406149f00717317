// The settings of OCaml 4's collector, and the sizing rules that follow from them alone.
#pragma once

#include <algorithm>
#include <cstdint>

#include "heap/settings.hpp"

namespace gcsim {

enum class Fit : std::uint8_t { next, first, best };

struct Ocaml4Settings {
  explicit Ocaml4Settings(const Settings& settings);

  Words minor_heap;
  Words initial_heap;
  std::uint64_t heap_increment;  // a percentage up to 1000, and words above that
  std::uint64_t space_overhead;
  std::uint64_t max_overhead;
  Fit fit;
  std::uint32_t window;
  std::uint64_t custom_major_ratio;
  std::uint64_t custom_minor_ratio;
  Bytes custom_minor_max;

  static constexpr Words whole_pages(Words words) { return Words{(words.count + 511) / 512 * 512}; }

  // caml_clip_heap_chunk_wsz
  [[nodiscard]] Words chunk_size(Words wanted, Words heap) const {
    const Words increment =
        heap_increment > 1000 ? Words{heap_increment} : heap / 100 * heap_increment;
    return std::max({wanted, increment, Words{15 * 4096}});
  }

  [[nodiscard]] Words initial_size() const {
    return whole_pages(chunk_size(initial_heap, Words{}));
  }

  // expand_heap
  [[nodiscard]] Words growth(Words request, Words heap) const {
    const Words fields = request - Words{1};
    return whole_pages(chunk_size(std::max(request, fields + fields / 100 * space_overhead), heap));
  }

  // The free space that compaction leaves beside so much live data.
  [[nodiscard]] Words wanted_free(Words live) const {
    return Words{space_overhead * (live.count / 100 + 1)};
  }

  // A heap of over twice this size is compacted again, into one new chunk (caml_compact_heap).
  [[nodiscard]] Words compacted_size(Words live, Words heap) const {
    return chunk_size(live + wanted_free(live) + Words{512}, heap);
  }
};

const std::vector<SettingSpec>& ocaml4_setting_specs();

}  // namespace gcsim
