#include "heap/ocaml5_heap.hpp"
#include "heap/ocaml_collector.hpp"
#include "sim/collectors.hpp"

namespace gcsim {

template <class M>
using Ocaml5 = OcamlCollector<Ocaml5Heap<M>, Ocaml5Policy<M, Ocaml5Heap<M>>>;

std::unique_ptr<Collector> make_collector(const Ocaml5Rules& rules, AnyMeter meter,
                                          LiveSettings& live, Mapping mapping) {
  return instantiate<Ocaml5>(meter, live, rules, mapping);
}

}  // namespace gcsim
