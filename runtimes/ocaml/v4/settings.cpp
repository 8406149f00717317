#include "runtimes/ocaml/v4/settings.hpp"

namespace gcsim {

const std::vector<SettingSpec>& ocaml4_setting_specs() {
  constexpr std::uint64_t huge = std::uint64_t{1} << 31;
  static const std::vector<SettingSpec> specs{
      {"s", "minor_heap_size", "minor-heap", Unit::words, 256 << 10, 4096, 1 << 28,
       "size of the minor heap"},
      {"o", "space_overhead", "", Unit::percent, 120, 1, huge,
       "garbage to tolerate, relative to live data; higher makes the major GC lazier"},
      {"O", "max_overhead", "", Unit::percent, 500, 0, huge,
       "free space that triggers compaction; 1000000 or more turns it off"},
      {"i", "major_heap_increment", "", Unit::number, 15, 0, huge,
       "growth step of the major heap: a percentage up to 1000, words above that"},
      {"h", "", "heap", Unit::words, 31 * 4096, 0, huge, "initial size of the major heap"},
      {"a",
       "allocation_policy",
       "",
       Unit::number,
       2,
       0,
       2,
       "0 next fit, 1 first fit, 2 best fit",
       {},
       false},
      {"w", "window_size", "", Unit::number, 1, 1, 50, "slices over which major work is smoothed"},
      {"M", "custom_major_ratio", "", Unit::percent, 44, 1, huge,
       "off-heap garbage to tolerate, relative to the major heap"},
      {"m", "custom_minor_ratio", "", Unit::percent, 100, 1, huge,
       "young off-heap memory that forces a minor collection, relative to the minor heap"},
      {"n", "custom_minor_max_size", "", Unit::bytes, 8192, 0, huge << 10,
       "off-heap memory of one block that counts as young"},
  };
  return specs;
}

Ocaml4Settings::Ocaml4Settings(const Settings& settings)
    : minor_heap(whole_pages(Words{settings.at("s")})),
      initial_heap(settings.at("h")),
      heap_increment(settings.at("i")),
      space_overhead(settings.at("o")),
      max_overhead(settings.at("O")),
      fit(static_cast<Fit>(settings.at("a"))),
      window(static_cast<std::uint32_t>(settings.at("w"))),
      custom_major_ratio(settings.at("M")),
      custom_minor_ratio(settings.at("m")),
      custom_minor_max(settings.at("n")) {}

}  // namespace gcsim
