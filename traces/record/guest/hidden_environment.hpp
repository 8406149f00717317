// A watched program sees the environment of a plain run, and so do the programs that it starts. For
// gcsim to reach those all the same, its variables are put back as each is executed, and taken out
// again before that one's main.
#pragma once

namespace gcsim::record {

// Of the memory that gcsim shares. Null unless gcsim started this process.
const char* session_path();

// No other thread may be using the environment, or executing a program.
void hide_environment();

}  // namespace gcsim::record
