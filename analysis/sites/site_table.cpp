#include "analysis/sites/site_table.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "analysis/readers/demangle.hpp"

namespace gcsim {

void SiteTable::add(const Sampling& sampling) {
  for (SourceFrame frame : sampling.frames) {
    if (frame.function.starts_with("caml")) frame.function = demangle(frame.function);
    // As the source spells a module of a wrapped library.
    if (frame.file.ends_with(".ml")) boost::replace_first(frame.function, "__", ".");
    frames_.push_back(std::move(frame));
  }
  for (const StackLink link : sampling.stacks) {
    Stack stack = stacks_[link.callee];
    stack.link = link;
    const bool is_own = !is_library(frames_[link.frame]);
    if (!stack.reaches_own_code && (is_own || link.callee == 0)) stack.site = site_at(link.frame);
    stack.reaches_own_code |= is_own;
    stacks_.push_back(stack);
  }
}

bool SiteTable::is_library(const SourceFrame& frame) const {
  return frame.standard || std::ranges::any_of(libraries_, [&](const std::string& start) {
           return frame.function.starts_with(start);
         });
}

SiteId SiteTable::site_at(std::uint32_t frame) {
  const SourceFrame& it = frames_[frame];
  const auto [entry, is_new] = site_ids_.try_emplace({it.function, it.file, it.line}, no_site);
  if (is_new && site_frames_.size() < most_sites) {
    entry->second = static_cast<SiteId>(site_frames_.size());
    site_frames_.push_back(frame);
  }
  return entry->second;
}

StackCost SiteTable::unfold(std::uint32_t stack) const {
  StackCost unfolded{{}, 0, {}};
  const bool has_own_frame = stacks_[stack].reaches_own_code;
  for (; stack != 0; stack = stacks_[stack].link.callee) {
    unfolded.frames.push_back(stacks_[stack].link.frame);
    unfolded.site_depth += has_own_frame && !stacks_[stack].reaches_own_code;
  }
  std::ranges::reverse(unfolded.frames);
  return unfolded;
}

}  // namespace gcsim
