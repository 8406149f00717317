#include "analysis/report/container_report.hpp"

#include <fmt/format.h>

#include "analysis/results/format.hpp"
#include "traces/json_file.hpp"

namespace gcsim {
namespace {

struct ContainerPart {
  double ContainerSize::*bytes;
  const char* key;
  const char* phrase;
};

constexpr std::array<ContainerPart, 5> container_parts{
    {{&ContainerSize::heap, "heap_bytes", "of heap"},
     {&ContainerSize::native, "native_bytes", "of native buffers"},
     {&ContainerSize::rest, "rest_bytes", "for classes, code, stacks and the collector's tables"},
     {&ContainerSize::other_processes, "other_bytes", "for the rest of the command"},
     {&ContainerSize::margin, "margin_bytes", "of margin, as for the compiler's peaks"}}};

std::string for_kubernetes(Bytes limit) {
  return fmt::format("{:.0f}Mi", std::ceil(mebibytes(limit.real())));
}

}  // namespace

std::vector<std::string> sentences_on(const ContainerSize& container) {
  std::vector<std::string> parts;
  for (const auto& [bytes, key, phrase] : container_parts) {
    if (container.*bytes >= 1 << 20)
      parts.push_back(fmt::format("{} {}", format_bytes(container.*bytes), phrase));
  }
  std::vector all{
      fmt::format(
          "With that line, give its container {}. In Kubernetes: resources.limits.memory: {}",
          format_bytes(container.limit.real()), for_kubernetes(container.limit)),
      fmt::format("That is {}.", fmt::join(parts, "; "))};
  if (const Figure growth = container.live_growth)
    all.push_back(
        fmt::format("The heap is full once the live data grows by {:.0f}%.", 100 * *growth));
  return all;
}

Json to_json(const ContainerSize& container) {
  Json details{{"kubernetes", for_kubernetes(container.limit)}};
  for (const auto& [bytes, key, phrase] : container_parts)
    details[key] = std::llround(container.*bytes);
  if (container.live_growth) details["live_growth"] = *container.live_growth;
  return {{"container_bytes", container.limit.count}, {"container", details}};
}

}  // namespace gcsim
