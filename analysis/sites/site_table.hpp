// A trace's frames and stacks, and the site that each stack belongs to.
#pragma once

#include <map>
#include <span>
#include <tuple>

#include "analysis/sites/site.hpp"

namespace gcsim {

// Sites are numbered from 1.
using SiteId = std::uint16_t;
inline constexpr SiteId no_site = 0;
inline constexpr SiteId most_sites = 0xff00;

// A stack's site is its innermost frame outside the libraries, or failing that its innermost.
class SiteTable {
 public:
  // Functions whose names start so count as libraries, besides the standard one.
  explicit SiteTable(std::vector<std::string> libraries) : libraries_(std::move(libraries)) {}

  void add(const Sampling& sampling);

  [[nodiscard]] std::size_t stacks() const { return stacks_.size(); }
  [[nodiscard]] std::size_t sites() const { return site_frames_.size(); }  // `no_site` included
  [[nodiscard]] const std::vector<SourceFrame>& frames() const { return frames_; }

  [[nodiscard]] SiteId site_of(std::uint32_t stack) const { return stacks_[stack].site; }
  [[nodiscard]] const SourceFrame& frame_of(SiteId site) const {
    return frames_[site_frames_[site]];
  }
  // The frames, and how many of them are inside the site's call.
  [[nodiscard]] StackCost unfold(std::uint32_t stack) const;

 private:
  struct Stack {
    StackLink link{};
    SiteId site = no_site;
    bool reaches_own_code = false;
  };

  [[nodiscard]] bool is_library(const SourceFrame& frame) const;
  SiteId site_at(std::uint32_t frame);

  std::vector<std::string> libraries_;
  std::vector<SourceFrame> frames_;  // demangled
  std::vector<Stack> stacks_{1};
  std::vector<std::uint32_t> site_frames_{0};
  std::map<std::tuple<std::string, std::string, std::uint32_t>, SiteId> site_ids_;
};

}  // namespace gcsim
