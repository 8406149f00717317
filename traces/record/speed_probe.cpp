#include "traces/record/speed_probe.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <random>
#include <vector>

namespace gcsim::record {
namespace {

struct GraphNode {
  std::array<GraphNode*, 2> edges{};
  int mark = 0;
};

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// Like a collector's loop, it waits for the caches and for branches that cannot be predicted.
double seconds_to_mark(GraphNode& root, int mark, std::vector<GraphNode*>& stack) {
  const double start = thread_seconds();
  for (stack.push_back(&root); !stack.empty();) {
    const auto edges = stack.back()->edges;
    stack.pop_back();
    for (GraphNode* next : edges) {
      if (next->mark == mark) continue;
      next->mark = mark;
      stack.push_back(next);
    }
  }
  return thread_seconds() - start;
}

// Other work on the machine only ever adds time.
double least_seconds_to_mark() {
  constexpr int passes = 6;
  std::vector<GraphNode> nodes(1 << 16);
  std::minstd_rand random;
  for (GraphNode& node : nodes) {
    for (GraphNode*& edge : node.edges) edge = &nodes[random() % nodes.size()];
  }
  std::vector<GraphNode*> stack;
  double least = HUGE_VAL;
  for (int pass = 1; pass <= passes; ++pass)
    least = std::min(least, seconds_to_mark(nodes.front(), pass, stack));
  return least;
}

}  // namespace

double probe_seconds() {
  static const double seconds = least_seconds_to_mark();
  return seconds;
}

}  // namespace gcsim::record
