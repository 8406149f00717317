// The collectors and their settings.
#pragma once

#include <string>

namespace gcsim {

std::string models_text();
std::string models_json();

}  // namespace gcsim
