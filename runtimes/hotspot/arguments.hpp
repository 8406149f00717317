// What may be shown of a JVM's command line: its GC flags, and its main class or jar.
#pragma once

#include "traces/dialect.hpp"

namespace gcsim::hotspot {

void reveal_java_arguments(SplitCommand& split);

}  // namespace gcsim::hotspot
