#include "runtimes/ocaml/guest/record/call_stacks.hpp"

#include "runtimes/ocaml/guest/vm/file_symbols.hpp"

namespace gcsim::record::ocaml {
namespace {

constexpr std::size_t usual_depth = 16;

// caml_loc_info, in runtime/caml/backtrace_prim.h
struct Location {
  int valid;
  int is_raise;
  const char* file;
  const char* function;
  int line;
  std::array<int, 15> room_for_later_fields;
};

// The standard library, and well-known ones of concurrency and collections. A program may have a
// module Base or Core of its own, so those count only with the mark of a wrapped library.
bool is_of_library(std::string_view name) {
  if (name.starts_with("caml")) name.remove_prefix(4);
  constexpr std::array starts{
      "Stdlib",     "Camlinternal", "_",  // as in caml_apply2
      "Lwt.",       "Lwt_",         "Eio_",    "Eio.",       "Async_kernel", "Async_unix",
      "Domainslib", "Parmap",       "Parany",  "Base__",     "Core__",       "Core_kernel",
      "Containers", "CCList",       "CCArray", "CCHashtbl",  "CCMap",        "CCVector",
      "BatList",    "BatEnum",      "BatMap",  "BatHashtbl", "ExtList",      "ExtHashtbl"};
  return std::ranges::any_of(starts, [&](const char* it) { return name.starts_with(it); });
}

}  // namespace

// List.map may have a million frames above the program's own. So that such walks stay in proportion
// to the allocation, one of them also serves the samples that come soon after it.
std::span<const SampleLog::Place> CallStacks::capture(int block, std::uint64_t allocated_words) {
  constexpr std::uint64_t words_per_frame = 16;
  std::size_t most = usual_depth;
  if (walk(most, block) < most || log_.reaches_own_code(places_)) return places_;
  if (allocated_words < deep_places_hold_until_ && deep_places_.front() == places_.front())
    return deep_places_;
  std::size_t depth = 0;
  do {
    depth = walk(most *= 8, block);
  } while (depth == most && !log_.reaches_own_code(places_));
  deep_places_hold_until_ = allocated_words + words_per_frame * depth;
  return deep_places_ = places_;
}

std::size_t CallStacks::walk(std::size_t most, int block) {
  places_.clear();
  if (runtime_.stack_depth() == Bytes{}) return 0;
  const std::span<const Value> slots = runtime_.call_stack(most, block);
  for (const Value slot : slots) {
    const SampleLog::Place place = slot & ~Value{1};  // OCaml 4 tags it as an integer
    if (!places_.empty() && places_.back() == place) continue;
    if (!log_.knows(place)) log_.learn(place, describe(place));
    places_.push_back(place);
  }
  return slots.size();
}

// Without -g a place may have no location. It is then a frame descriptor, which starts with the
// return address.
std::vector<SourceFrame> CallStacks::describe(SampleLog::Place place) const {
  std::vector<SourceFrame> frames;
  for (void* it = first_location_(place); it != nullptr; it = next_location_(it)) {
    Location location{};
    read_location_(it, &location);
    frames.push_back({location.function, location.file, static_cast<std::uint32_t>(location.line)});
  }
  const char* symbol = frames.empty() ? function_at(fields(fields(place)[0] - 1)) : nullptr;
  if (symbol != nullptr) frames.push_back({symbol});
  for (SourceFrame& it : frames) it.standard = is_of_library(it.function);
  return frames;
}

}  // namespace gcsim::record::ocaml
