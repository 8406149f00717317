#include "runtimes/mmtk/runtime.hpp"

#include <fmt/core.h>

#include "runtimes/hotspot/runtime.hpp"
#include "runtimes/mmtk/models.hpp"

namespace gcsim::mmtk {
namespace {

constexpr WarningKind invariants_only{
    "invariants_only", "{} is checked by invariants only, and takes the prices of HotSpot's work"};

// Nothing was measured on it, so it borrows HotSpot's prices and their errors.
class Mmtk final : public Runtime {
 public:
  [[nodiscard]] std::span<const Model> models() const override { return models_; }

  [[nodiscard]] ErrorRange error_range(bool cache_model) const override {
    return hotspot::runtime().error_range(cache_model);
  }

  [[nodiscard]] Warnings caveats(const Model& model, const Settings& /*settings*/) const override {
    return {invariants_only(model.name)};
  }

  [[nodiscard]] bool has_fixed_heaps() const override { return true; }

 private:
  Family family_{"mmtk",
                 *this,
                 "hotspot",
                 {"heap=1.5x..6x:7"},
                 {},
                 {"mutator", "write_barrier", "roots", "copy", "allocate", "mark", "page_table",
                  "weak_references", "sweep", "compact", "page_faults", "stop_the_world"}};
  std::vector<Model> models_ = models_of(family_);
};

}  // namespace

const Runtime& runtime() {
  static const Mmtk instance;
  return instance;
}

}  // namespace gcsim::mmtk
