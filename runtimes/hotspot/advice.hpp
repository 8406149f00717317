// How a user applies a setting to a JVM.
#pragma once

#include "sim/runtime.hpp"

namespace gcsim::hotspot {

PasteLines jvm_lines(const Scenario& scenario, const Usage& usage);
std::vector<std::string> sizes_to_search(const Result& current, bool saves_memory);
// An axis of Xmx.
std::string heap_sizes_up_to(std::uint64_t most);

}  // namespace gcsim::hotspot
