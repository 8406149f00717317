// The settings of OCaml 5's collector.
#pragma once

#include <vector>

#include "heap/settings.hpp"

namespace gcsim {

struct Ocaml5Settings {
  explicit Ocaml5Settings(const Settings& settings)
      : minor_heap((settings.at("s") + 511) / 512 * 512),
        space_overhead(settings.at("o")),
        custom_major_ratio(settings.at("M")),
        custom_minor_ratio(settings.at("m")),
        custom_minor_max(settings.at("n")) {}

  Words minor_heap;
  std::uint64_t space_overhead;
  std::uint64_t custom_major_ratio;
  std::uint64_t custom_minor_ratio;
  Bytes custom_minor_max;
};

const std::vector<SettingSpec>& ocaml5_setting_specs();

}  // namespace gcsim
