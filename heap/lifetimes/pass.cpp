#include "heap/lifetimes/pass.hpp"

namespace gcsim {
namespace {

class LifetimesPass final : public TraceSink {
 public:
  LifetimesPass(LifeRules rules, std::span<LifeObserver* const> observers)
      : observers_(observers),
        lifetimes_(
            [this](std::span<const Life> lives) {
              for (LifeObserver* observer : observers_) observer->lives(lives);
            },
            rules) {}

  void epoch(const Epoch& epoch) override {
    for (LifeObserver* observer : observers_) observer->epoch(epoch);
    lifetimes_.epoch(epoch);
  }

  void event(const Event& event) override {
    lifetimes_.event(event);
    for (LifeObserver* observer : observers_) observer->event(event, lifetimes_);
  }

  void finish() {
    lifetimes_.finish();
    for (LifeObserver* observer : observers_) observer->finish(lifetimes_);
  }

 private:
  std::span<LifeObserver* const> observers_;
  Lifetimes lifetimes_;
};

}  // namespace

void find_lifetimes(const TraceFile& trace, LifeRules rules,
                    std::initializer_list<LifeObserver*> observers, const Progress& progress) {
  LifetimesPass pass(rules, observers);
  trace.read(pass, progress);
  pass.finish();
}

}  // namespace gcsim
