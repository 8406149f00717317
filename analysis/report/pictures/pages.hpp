// What --html writes.
#pragma once

#include <string>

#include "analysis/advice/answer.hpp"
#include "analysis/compare/compare.hpp"
#include "analysis/report/census_report.hpp"
#include "analysis/report/pictures/timeline.hpp"
#include "analysis/sites/site.hpp"

namespace gcsim {

std::string replay_page(const Result& result, const TimelineSketch& timeline, const Census& census);
std::string sweep_page(const Answer& answer);
std::string sites_page(const SiteProfile& profile);
std::string compare_page(const Comparison& comparison);

}  // namespace gcsim
