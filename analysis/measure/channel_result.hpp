// Reads what one measured process sends, until it or its window ends.
#pragma once

#include "analysis/measure/measure.hpp"

namespace gcsim {

Result read_channel(record::Launch& launch, record::Channel& channel, Arguments arguments,
                    MeasureOptions options);

}  // namespace gcsim
