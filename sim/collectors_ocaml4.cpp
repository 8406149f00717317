#include "heap/ocaml4_heap.hpp"
#include "heap/ocaml_collector.hpp"
#include "sim/collectors.hpp"

namespace gcsim {

template <class M>
using Ocaml4 = OcamlCollector<Ocaml4Heap<M>, Ocaml4Policy<M, Ocaml4Heap<M>>>;

std::unique_ptr<Collector> make_collector(const Ocaml4Rules& rules, AnyMeter meter,
                                          LiveSettings& live, Mapping mapping) {
  return instantiate<Ocaml4>(meter, live, rules, mapping);
}

}  // namespace gcsim
