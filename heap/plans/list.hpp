// The stop-the-world collectors. A new plan needs one entry here, and nothing else.
#pragma once

#include <tuple>

#include "heap/plans/gencopy.hpp"
#include "heap/plans/genimmix.hpp"
#include "heap/plans/genms.hpp"
#include "heap/plans/marksweep.hpp"
#include "heap/plans/plan_collector.hpp"
#include "heap/plans/semispace.hpp"
#include "heap/plans/serial.hpp"

namespace gcsim {

template <template <class> class P>
struct Listed {
  template <class M>
  using Driven = PlanCollector<M, P<M>>;

  std::string_view name;
  SettingSpecs (*settings)();
  std::string_view help;
};

inline constexpr std::tuple plan_list{
    Listed<Serial>{"hotspot-serial", serial_setting_specs,
                   "eden and two survivor spaces over a compacted old generation"},
    Listed<GenCopy>{"gencopy", generational_setting_specs, "a nursery over two semispaces"},
    Listed<GenMs>{"genms", generational_setting_specs, "a nursery over segregated free lists"},
    Listed<GenImmix>{"genimmix", generational_setting_specs, "a nursery over blocks of lines"},
    Listed<SemiSpace>{"semispace", whole_heap_setting_specs, "two semispaces"},
    Listed<MarkSweep>{"marksweep", whole_heap_setting_specs, "segregated free lists"},
};

}  // namespace gcsim
