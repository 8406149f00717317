#include "sim/model.hpp"

#include "sim/runtime.hpp"

namespace gcsim {

std::string Trace::unmodelled_collector() const {
  return model_.runtime().unmodelled_collector(header());
}

}  // namespace gcsim
