// Sites as text and as JSON.
#pragma once

#include <span>

#include "analysis/sites/site.hpp"
#include "traces/json_file.hpp"

namespace gcsim {

// "Log.remember (log.ml:8)", with control characters escaped.
std::string frame_label(const SourceFrame& frame);
// The same, with the library call.
std::string site_label(const Site& site);

std::string report(const SiteProfile& profile, std::size_t most_sites_shown);
// A short table, for the end of another report.
std::string brief_report(std::span<const Site> sites);

Json to_json(const SourceFrame& frame);
Json to_json(const Burden& burden);
Json to_json(const Site& site);
Json to_json(const SiteProfile& profile);

}  // namespace gcsim
