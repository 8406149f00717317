#include "analysis/sites/site_table.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "analysis/readers/demangle.hpp"

namespace gcsim {
namespace {

// The module that dune wraps a program's own in.
constexpr std::string_view dune_executable = "Dune.exe.";

// Stdlib__List.map is spelt Stdlib.List.map in the source.
std::string with_dotted_modules(const std::string& function) {
  const std::size_t end = std::min(function.find('.'), function.size());
  return boost::replace_all_copy(function.substr(0, end), "__", ".") + function.substr(end);
}

}  // namespace

void SiteTable::add(const Sampling& sampling) {
  for (SourceFrame frame : sampling.frames) {
    if (frame.file.ends_with(".ml")) frame.function = with_dotted_modules(frame.function);
    if (frame.function.starts_with("caml")) frame.function = demangle(frame.function);
    if (frame.function.starts_with(dune_executable))
      frame.function.erase(0, dune_executable.size());
    frames_.push_back(std::move(frame));
  }
  for (const StackLink link : sampling.stacks) {
    Stack stack = stacks_[link.callee];
    stack.link = link;
    const bool is_own = !is_library(frames_[link.frame]);
    const bool is_innermost = link.callee == 0 ? !frames_[link.frame].is_type()
                                               : frames_[stacks_[link.callee].link.frame].is_type();
    if (!stack.reaches_own_code && (is_own || is_innermost)) stack.site = site_at(link.frame);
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
    unfolded.site_depth += has_own_frame ? !stacks_[stack].reaches_own_code
                                         : frames_[unfolded.frames.back()].is_type();
  }
  std::ranges::reverse(unfolded.frames);
  return unfolded;
}

}  // namespace gcsim
