#include "heap/plans/list.hpp"
#include "sim/collectors.hpp"

namespace gcsim {

std::unique_ptr<Collector> make_collector(const PlanRules& rules, AnyMeter meter,
                                          LiveSettings& live, Mapping /*mapping*/) {
  std::unique_ptr<Collector> collector;
  const auto consider = [&]<class Entry>(const Entry& entry) {
    if (entry.name == rules.name)
      collector = instantiate<Entry::template Driven>(meter, live.values());
  };
  std::apply([&](const auto&... entries) { (consider(entries), ...); }, plan_list);
  return collector;
}

}  // namespace gcsim
