// The threads that run cleaners and finalisers.
#pragma once

namespace gcsim::record::hotspot {

// Lets them work off what a collection has just given them. On a busy machine they would otherwise
// fall behind the recording heap's collections, and the program could run out of descriptors.
void wait_for_cleaners() noexcept;

}  // namespace gcsim::record::hotspot
