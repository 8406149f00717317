// Runs a model on a trace as it is being recorded, at the program's own settings.
#pragma once

#include "sim/model.hpp"
#include "traces/record/companion.hpp"

namespace gcsim {

std::unique_ptr<record::Companion> make_companion(const Model& model, const Settings& settings);

}  // namespace gcsim
