#include "runtimes/mmtk/models.hpp"

#include "runtimes/mmtk/gencopy.hpp"
#include "runtimes/mmtk/genimmix.hpp"
#include "runtimes/mmtk/genms.hpp"
#include "runtimes/mmtk/marksweep.hpp"
#include "runtimes/mmtk/semispace.hpp"
#include "runtimes/mmtk/settings.hpp"
#include "sim/engines/cacheless_engine.hpp"
#include "sim/plan_model.hpp"

namespace gcsim::mmtk {
namespace {

template <template <class> class P>
Model plan(const Family& family, std::string_view name, const std::string& help) {
  const SettingSpecs settings =
      P<WorkMeter>::generational ? generational_setting_specs() : whole_heap_setting_specs();
  return {name,
          family,
          settings,
          help + " (checked by invariants only)",
          false,
          plan_collector<P>,
          cacheless_engine};
}

}  // namespace

std::vector<Model> models_of(const Family& family) {
  return {
      plan<GenCopy>(family, "gencopy", "a nursery over two semispaces"),
      plan<GenMs>(family, "genms", "a nursery over segregated free lists"),
      plan<GenImmix>(family, "genimmix", "a nursery over blocks of lines"),
      plan<SemiSpace>(family, "semispace", "two semispaces"),
      plan<MarkSweep>(family, "marksweep", "segregated free lists"),
  };
}

}  // namespace gcsim::mmtk
