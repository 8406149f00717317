// A trace's times are of the machine that recorded it, and a profile's prices may be of another.
// The same small job, timed on both, relates them.
#pragma once

namespace gcsim::record {

// The CPU time of marking a fixed random graph. It is taken once, in about 5 ms. Stored traces and
// profiles hold this figure, so the job must never change.
double probe_seconds();

}  // namespace gcsim::record
