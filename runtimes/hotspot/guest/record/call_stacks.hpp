// The running thread's stack, by JVMTI. These calls may stop for a pause, so no lock may be held.
#pragma once

#include <jvmti.h>

#include <vector>

#include "traces/record/guest/sample_log.hpp"

namespace gcsim::record::hotspot {

std::vector<SampleLog::Place> call_stack(jvmtiEnv* jvmti, int most);
// None for the glue that the JVM generates, whose names change from run to run.
std::vector<SourceFrame> frames_at(jvmtiEnv* jvmti, SampleLog::Place place);
// The frame that names a class, and a place for it that no method has.
std::pair<SampleLog::Place, SourceFrame> frame_of_type(jvmtiEnv* jvmti, jclass type);

}  // namespace gcsim::record::hotspot
