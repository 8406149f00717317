// Copies a trace, replays the copy, and sweeps it: client TRACE COPY
#include <gcsim/gcsim.hpp>
#include <iostream>

namespace {

struct Ignore final : gcsim::TraceSink {
  void epoch(const gcsim::Epoch& /*epoch*/) override {}
  void event(const gcsim::Event& /*event*/) override {}
};

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) throw std::runtime_error("usage: client TRACE COPY");
  const std::filesystem::path trace = arguments[1];
  const std::filesystem::path copy = arguments[2];

  Ignore ignore;
  gcsim::write_trace(copy, gcsim::read_trace(trace, ignore),
                     [&](gcsim::TraceSink& writer) { gcsim::read_trace(trace, writer); });

  const gcsim::Prediction one = gcsim::replay_trace(copy, {.set = "s=64k"});
  std::cout << one.figures.at("counts.minor_collections") << " minor collections\n";

  const gcsim::SweptGrid grid = gcsim::sweep_trace(copy, {"s=32k..1M"});
  std::cout << "best s: " << grid.points.at(grid.best.value()).settings.at("s") << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
