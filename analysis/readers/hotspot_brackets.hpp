// What a bracket means in a log of JDK 8 or earlier. `inside` is the rest of the line after "[".
#pragma once

#include <string_view>

#include "sim/result.hpp"

namespace gcsim::readers {

// Skips what only looks like the start of a bracket: a range of addresses, as in "[0x10, 0x20)",
// or the name of an array in a class histogram, as in "[[I".
bool skip_false_bracket(std::string_view& inside);
bool opens_pause(std::string_view inside);
// Whether it starts with "GC" though it is no pause, as "GC concurrent-mark-end" does.
bool is_other_gc_bracket(std::string_view inside);

// Skips the "123 msec: " with which GraalVM stamps the end of a pause, and gives it in seconds.
Figure take_native_stamp(std::string_view& inside);
// Before a bracket come a date, the uptime and an id, each optional and ending in a colon.
Figure time_before_bracket(std::string_view text);
// CMS's initial mark and remark give the heap's size once, as "450K(5000K)", with no arrow.
bool has_lone_size(std::string_view text);
// In seconds, of text that ends as ", 0.5437135 secs" or ", 2.000 ms" does.
Figure closing_duration(std::string_view text);

}  // namespace gcsim::readers
