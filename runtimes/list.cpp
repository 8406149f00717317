#include "runtimes/list.hpp"

#include <fmt/format.h>

#include "heap/suggestion.hpp"
#include "runtimes/hotspot/runtime.hpp"
#include "runtimes/mmtk/runtime.hpp"
#include "runtimes/ocaml/runtime.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

// The first is the default: for a trace of no known runtime, for `measure` and for `calibrate`.
std::vector<const Runtime*>& runtimes() {
  static std::vector<const Runtime*> list{&ocaml::runtime(), &hotspot::runtime(), &mmtk::runtime()};
  return list;
}

[[maybe_unused]] const auto introduced = known_dialects = [] {
  return std::vector<const Dialect*>(runtimes().begin(), runtimes().end());
};

std::string clauses_on_sites(std::string_view SiteSupport::*clause, std::string_view joint) {
  std::set<std::string_view> all;
  for (const RealRuntime* runtime : real_runtimes()) all.insert(runtime->site_support().*clause);
  all.erase("");
  return fmt::format("{}", fmt::join(all, joint));
}

}  // namespace

void add_runtime(const Runtime& runtime) { runtimes().push_back(&runtime); }

std::vector<const RealRuntime*> real_runtimes() {
  std::vector<const RealRuntime*> all;
  for (const Runtime* runtime : runtimes()) {
    if (runtime->real() != nullptr) all.push_back(runtime->real());
  }
  return all;
}

record::GuestLibraries guest_libraries() {
  static const std::vector<record::GuestLibrary> libraries = [] {
    std::vector<record::GuestLibrary> all;
    for (const RealRuntime* runtime : real_runtimes()) all.push_back(runtime->guest());
    return all;
  }();
  return libraries;
}

std::unique_ptr<record::Companion> companion_for(const TraceHeader& header) {
  return make_companion(default_model(header), header.settings);
}

std::string where_sites_are_sampled() { return clauses_on_sites(&SiteSupport::where, " or "); }
std::string gaps_in_sampling() { return clauses_on_sites(&SiteSupport::gap, ", and "); }

std::vector<const Model*> models() {
  std::vector<const Model*> all;
  for (const Runtime* runtime : runtimes()) {
    for (const Model& model : runtime->models()) all.push_back(&model);
  }
  return all;
}

const Model& find_model(std::string_view name) {
  std::vector<std::string_view> known;
  for (const Model* model : models()) {
    if (model->name == name) return *model;
    known.push_back(model->name);
  }
  throw UsageError("unknown model '{}'{}: there are {}", name, suggestion(name, known),
                   fmt::join(known, ", "));
}

const Model& nearest_model(std::string_view name) {
  const std::vector<const Model*> all = models();
  const Model* nearest = all.front();
  for (const Model* model : all) {
    if (model->name == name) return *model;
    if (name.starts_with(model->family.name)) nearest = model;
  }
  return *nearest;
}

const Model* model_of_measured(std::string_view name) {
  const Model& nearest = nearest_model(name);
  const bool later =
      nearest.runtime().covers_later_versions() && name.starts_with(nearest.family.name);
  return later || name == nearest.name ? &nearest : nullptr;
}

const Model& chosen_model(const Trace& trace, const std::string& name) {
  if (!name.empty()) return find_model(name);
  if (trace.unmodelled_collector().empty()) return trace.model();
  throw Error("{}: the program runs on {}, which has no model. Name another with --model",
              trace.path().string(), trace.unmodelled_collector());
}

const Model& default_model(const TraceHeader& header) {
  const Model& nearest = nearest_model(header.runtime);
  const Model* own = nearest.runtime().recorded_model(header);
  return own != nullptr ? *own : nearest;
}

Trace open_trace(const std::filesystem::path& path, Arguments arguments) {
  TraceFile file(path, arguments);
  const Model& model = default_model(file.header());
  return {std::move(file), model};
}

}  // namespace gcsim
