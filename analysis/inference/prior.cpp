#include "analysis/inference/prior.hpp"

#include <nlohmann/json.hpp>

#include "analysis/default_priors_json.hpp"
#include "traces/error.hpp"

namespace gcsim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Doubt, common, level, drift, roughness, noise)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prior, nursery_reach, heap_reach, speed, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RuntimePriors, exact, fast, engines, guessed)

const RuntimePriors& priors_of(const Model& model) {
  static const AllPriors shipped = nlohmann::json::parse(default_priors_json).get<AllPriors>();
  for (const auto& [name, priors] : shipped) {
    if (model.family.costs.starts_with(name)) return priors;
  }
  throw Error("there are no priors for {}", model.family.costs);
}

std::string to_json_text(const AllPriors& priors) { return nlohmann::json(priors).dump(1) + '\n'; }

}  // namespace gcsim
