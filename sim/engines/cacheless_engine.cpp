#include "sim/engines/cacheless_engine.hpp"

#include "sim/engines/exact_engine.hpp"

namespace gcsim {
namespace {

class CachelessEngine final : public Engine {
 public:
  explicit CachelessEngine(ExactEngine& exact) : exact_(exact) {}

  void prepare(std::span<const Scenario> /*grid*/) override {
    exact_.predictor();  // so that the baseline is replayed once
    PredictionOptions options = exact_.options();
    options.cache_model = false;
    predictor_.emplace(exact_.predictor_with(std::move(options)));
  }

  Result estimate(const Scenario& scenario) override {
    Result result = exact_.predict(*predictor_, scenario);
    if (exact_.options().cache_model) result.engine = Result::Engine::fast;
    return result;
  }

 private:
  ExactEngine& exact_;
  std::optional<Predictor> predictor_;
};

}  // namespace

std::unique_ptr<Engine> cacheless_engine(const Model& /*model*/, ExactEngine& exact) {
  return std::make_unique<CachelessEngine>(exact);
}

}  // namespace gcsim
