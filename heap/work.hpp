// The units in which a collector reports what it did. A machine profile prices each one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "traces/collection.hpp"

namespace gcsim {

enum class Activity : std::uint8_t {
  mutator,
  barrier,
  roots,
  promotion,
  allocation,
  marking,
  page_table,
  weak,
  sweeping,
  compaction,
  paging,
  waiting,
};

// As a machine profile names them, after OCaml 4's functions.
inline constexpr std::array<std::string_view, 12> activity_names{"mutator",
                                                                 "caml_modify",
                                                                 "caml_oldify_local_roots",
                                                                 "caml_oldify_one",
                                                                 "caml_fl_allocate",
                                                                 "mark_slice",
                                                                 "caml_page_table_lookup",
                                                                 "clean_slice",
                                                                 "sweep_slice",
                                                                 "caml_compact_heap",
                                                                 "page_faults",
                                                                 "stop_the_world"};
inline constexpr std::size_t activities = activity_names.size();

// NAME, and the activity that it is part of.
#define GCSIM_WORK(X)                                                                          \
  X(resumption, mutator) /* after a minor collection, with cold predictors and caches */       \
  X(barrier, barrier)    /* one execution of the write barrier */                              \
  X(minor_collection, roots)                                                                   \
  X(domain_barrier, waiting) /* one of several domains, stopped for a minor collection */      \
  X(lost_tick, waiting)      /* of one CPU, spinning for a domain that has none */             \
  X(minor_root, roots)       /* a root looked at by a minor collection */                      \
  X(stack_word, roots)       /* stands for the frames walked */                                \
  X(remembered_slot, promotion)                                                                \
  X(scanned_card, promotion) /* clean or dirty */                                              \
  X(dirty_card, promotion)                                                                     \
  X(tenured_object, promotion) /* copied to the old generation, and not to a survivor space */ \
  X(promoted_word, promotion)                                                                  \
  X(promoted_object, promotion)                                                                \
  X(promoted_field, promotion)                                                                 \
  X(promoted_raw_word, promotion) /* of an object that holds no pointers */                    \
  X(young_pointer, promotion)     /* followed, whether already forwarded or not */             \
  X(exact_fit, allocation)                                                                     \
  X(small_split, allocation)                                                                   \
  X(large_split, allocation) /* cut from the smallest large block */                           \
  X(tree_search, allocation)                                                                   \
  X(list_allocation, allocation) /* under next fit or first fit */                             \
  X(list_step, allocation)                                                                     \
  X(added_page, allocation)  /* entered into the page table, or mapped for a pool */           \
  X(pool_slot, allocation)   /* linked into a new pool's free list */                          \
  X(large_block, allocation) /* from malloc */                                                 \
  X(slice, marking)                                                                            \
  X(full_collection, marking)                                                                  \
  X(marked_pointer, marking) /* followed, whether its target was marked or not */              \
  X(major_root, marking)                                                                       \
  X(marked_word, marking)                                                                      \
  X(marked_object, marking)                                                                    \
  X(stacked_object, marking) /* marked, and with a pointer to follow */                        \
  X(marked_field, marking)                                                                     \
  X(skipped_field, marking)      /* an integer at the start of an object */                    \
  X(rescanned_block, marking)    /* after the mark stack overflowed */                         \
  X(prefetched_pointer, marking) /* through the prefetching marker's queue */                  \
  X(prefetched_field, marking)                                                                 \
  X(page_lookup, page_table)                                                                   \
  X(ephemeron, weak)                                                                           \
  X(weak_slot, weak)                                                                           \
  X(swept_word, sweeping) /* live or dead, but not free */                                     \
  X(swept_live_block, sweeping)                                                                \
  X(swept_free_block, sweeping)                                                                \
  X(swept_dead_block, sweeping)                                                                \
  X(freed_run, sweeping) /* neighbours merged into one free block */                           \
  X(tree_update, sweeping)                                                                     \
  X(swept_line, sweeping) /* of an Immix block */                                              \
  X(swept_large_block, sweeping)                                                               \
  X(compacted_word, compaction)                                                                \
  X(compacted_block, compaction)                                                               \
  X(compacted_field, compaction)                                                               \
  X(compacted_pointer, compaction)                                                             \
  X(first_touch, paging) /* of a page */

enum class Work : std::uint8_t {
#define GCSIM_ENUMERATOR(name, activity) name,
  GCSIM_WORK(GCSIM_ENUMERATOR)
#undef GCSIM_ENUMERATOR
};

struct WorkUnit {
  std::string_view name;
  Activity activity;
};

inline constexpr std::array work_units{
#define GCSIM_DESCRIPTION(name, activity) WorkUnit{#name, Activity::activity},
    GCSIM_WORK(GCSIM_DESCRIPTION)
#undef GCSIM_DESCRIPTION
};

template <class Enum>
constexpr std::size_t ordinal(Enum value) {
  return static_cast<std::size_t>(value);
}

}  // namespace gcsim
