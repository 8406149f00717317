#include "analysis/report/pictures/page.hpp"
#include "analysis/report/pictures/pages.hpp"
#include "analysis/report/site_report.hpp"
#include "analysis/results/format.hpp"

namespace gcsim {
namespace {

// Stacks are cut off at their outer end, so the graph starts from the sites.
Flame flame_of(const SiteProfile& profile) {
  Flame all{"All sites"};
  for (const StackCost& stack : profile.stacks) {
    Flame* flame = &all;
    all.value += stack.burden.gc_seconds;
    for (const std::uint32_t frame : std::span(stack.frames).subspan(stack.site_depth)) {
      const std::string label = frame_label(profile.frames[frame]);
      const auto part = std::ranges::find(flame->parts, label, &Flame::label);
      flame = part != flame->parts.end() ? &*part : &flame->parts.emplace_back(Flame{label});
      flame->value += stack.burden.gc_seconds;
    }
  }
  return all;
}

void arrange(Flame& flame, double whole) {  // NOLINT(misc-no-recursion)
  constexpr double least_share = 0.001;
  flame.detail =
      format_seconds(flame.value) + ", " + format_share(flame.value / whole) + " of the GC time";
  std::erase_if(flame.parts, [&](const Flame& it) { return it.value < least_share * whole; });
  std::ranges::stable_sort(flame.parts, std::greater(), &Flame::value);
  for (Flame& part : flame.parts) arrange(part, whole);
}

}  // namespace

std::string sites_page(const SiteProfile& profile) {
  constexpr std::size_t rows = 25;
  Page page("The code that costs GC time", {&profile.whole, 1}, profile.whole.warnings);
  if (Flame flame = flame_of(profile); flame.value > 0) {
    arrange(flame, *profile.whole.time.gc_seconds);
    page.add("GC time by site and caller", flame,
             "The second row has the sites, and each row below has the callers of the one above. "
             "Click a box to widen it.");
  }
  page.add_text("Sites, by the time to gain", report(profile, rows));
  return page.html();
}

}  // namespace gcsim
