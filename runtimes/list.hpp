// The runtimes that gcsim knows, and their models.
#pragma once

#include <span>
#include <vector>

#include "sim/companion.hpp"
#include "sim/real_runtime.hpp"
#include "sim/runtime.hpp"

namespace gcsim {

// For a runtime that is not in the list, such as a test's. No other thread may be running.
void add_runtime(const Runtime& runtime);

// Those whose programs gcsim can run, and the libraries that it loads into them.
std::vector<const RealRuntime*> real_runtimes();
record::GuestLibraries guest_libraries();
std::unique_ptr<record::Companion> companion_for(const TraceHeader& header);
// The SiteSupport of them all, in words.
std::string where_sites_are_sampled();
std::string gaps_in_sampling();

std::vector<const Model*> models();
// Throws UsageError.
const Model& find_model(std::string_view name);
// The model of that name, or else the last of its family, or else the first of all.
const Model& nearest_model(std::string_view name);
// Null if no model stands for the collector that a measurement names.
const Model* model_of_measured(std::string_view name);

// By the value of --model, which may be empty.
const Model& chosen_model(const Trace& trace, const std::string& name);
const Model& default_model(const TraceHeader& header);
Trace open_trace(const std::filesystem::path& path, Arguments arguments = Arguments::hide);

}  // namespace gcsim
