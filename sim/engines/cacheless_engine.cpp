#include "sim/engines/cacheless_engine.hpp"

#include "sim/engines/exact_engine.hpp"

namespace gcsim {
namespace {

class CachelessEngine final : public Engine {
 public:
  explicit CachelessEngine(ExactEngine& exact) : exact_(exact) {}

  void prepare(std::span<const Scenario> /*grid*/) override {
    exact_.pricer();  // so that the baseline is replayed once
  }

  Result estimate(const Scenario& scenario) override {
    Result result = exact_.predict(exact_.pricer(false), scenario);
    if (exact_.options().cache_model) result.engine = Result::Engine::fast;
    return result;
  }
  [[nodiscard]] bool has_rough_prices() const override { return true; }

 private:
  ExactEngine& exact_;
};

}  // namespace

std::unique_ptr<Engine> cacheless_engine(const Model& /*model*/, ExactEngine& exact) {
  return std::make_unique<CachelessEngine>(exact);
}

}  // namespace gcsim
