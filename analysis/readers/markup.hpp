// Reports copied from the HTML source of a page.
#pragma once

#include <memory>

#include "analysis/readers/reader.hpp"

namespace gcsim::readers {

// Shows `reader` the lines that a browser would: broken at <br>, without tags and entities.
std::unique_ptr<Reader> without_markup(std::unique_ptr<Reader> reader);

}  // namespace gcsim::readers
