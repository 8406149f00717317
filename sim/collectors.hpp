// Makes a model's collector for one of the replay's meters. Each family is compiled in a file of
// its own, once for each meter.
#pragma once

#include <memory>

#include "heap/collector.hpp"
#include "heap/models.hpp"
#include "sim/meters.hpp"

namespace gcsim {

using AnyMeter = std::variant<WorkMeter*, CacheMeter*>;

std::unique_ptr<Collector> make_collector(const Ocaml4Rules& rules, AnyMeter meter,
                                          LiveSettings& live, Mapping mapping);
std::unique_ptr<Collector> make_collector(const Ocaml5Rules& rules, AnyMeter meter,
                                          LiveSettings& live, Mapping mapping);

std::unique_ptr<Collector> make_collector(const PlanRules& rules, AnyMeter meter,
                                          LiveSettings& live, Mapping mapping);

inline std::unique_ptr<Collector> make_collector(const Model& model, AnyMeter meter,
                                                 LiveSettings& live,
                                                 Mapping mapping = Mapping::downwards) {
  return std::visit([&](const auto& rules) { return make_collector(rules, meter, live, mapping); },
                    model.rules);
}

// For those files.
template <template <class> class Kind, class... Arguments>
std::unique_ptr<Collector> instantiate(AnyMeter meter, Arguments&&... arguments) {
  return std::visit(
      [&]<class M>(M* it) -> std::unique_ptr<Collector> {
        return std::make_unique<Kind<M>>(*it, arguments...);
      },
      meter);
}

}  // namespace gcsim
