#include "runtimes/ocaml/models.hpp"

#include "runtimes/ocaml/common/collector.hpp"
#include "runtimes/ocaml/fast/summary_engine.hpp"
#include "runtimes/ocaml/v4/heap.hpp"

namespace gcsim::ocaml {
namespace {

template <class M>
using Ocaml4 = OcamlCollector<Ocaml4Heap<M>, Ocaml4Policy<M, Ocaml4Heap<M>>>;

}  // namespace

std::vector<Model> models_of_version_4(const Family& family) {
  const auto model = [&](std::string_view name, const char* help, bool validated,
                         Ocaml4Rules rules) {
    Model made{
        name,
        family,
        ocaml4_setting_specs(),
        help,
        validated,
        [rules](AnyMeter meter, LiveSettings& live, Mapping mapping) {
          return instantiate<Ocaml4>(meter, live, rules, mapping);
        },
        [rules](const Model& it, ExactEngine& exact) { return summary_engine(it, exact, rules); }};
    made.steady_state = steady_state(rules);
    return made;
  };
  return {
      model("ocaml-4.13", "a copying minor heap over an incremental mark-and-sweep major heap",
            true, {MarkLoop::depth_first}),
      model("ocaml-4.14", "the same, with a prefetching mark loop", true, {MarkLoop::prefetching}),
  };
}

}  // namespace gcsim::ocaml
