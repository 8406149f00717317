#include "analysis/readers/runtime_symbols.hpp"

#include "analysis/readers/demangle.hpp"
#include "analysis/readers/words.hpp"

namespace gcsim::readers {
namespace {

// The first match counts. Functions that one compiler inlines are here too, as another may not.
constexpr RuntimeActivity runtime_activities[] = {
    {"minor collection", true,
     "oldify_* empty_minor_heap* stw_empty_minor_heap* try_empty_minor_heap* "
     "try_stw_empty_minor_heap* try_update_object_header custom_finalize_minor "
     "final_oldify_young_roots final_do_young_roots final_empty_young",
     "minor_collection alloc_shared spin_on_header"},
    {"marking", true,
     "mark_slice* do_some_marking redarken_* darken_all_roots* darken_cont mark_ephe_aux "
     "ephe_mark ephe_clean* ephe_next_cycle ephe_todo_list_emptied record_ephe_marking_done "
     "caml_empty_mark_stack caml_finish_marking caml_shrink_mark_stack caml_addrmap_*",
     "mark mark_stack_* realloc_mark_stack darken clean_slice start_cycle prefetch_block pb_push "
     "pb_pop"},
    {"sweeping", true,
     "sweep_slice large_alloc_sweep ephe_sweep fl_merge_block fl_init_merge bf_merge_block "
     "nf_merge_block ff_merge_block bf_insert_sweep bf_init_merge nf_init_merge ff_init_merge "
     "init_sweep_phase caml_sweep caml_finish_sweeping",
     "pool_sweep pool_release"},
    {"compaction", true,
     "caml_compact_heap* init_compact_allocate compact_update_* invert_pointer_at "
     "final_invert_finalisable_values test_and_compact caml_shrink_heap caml_free_for_heap "
     "caml_page_table_remove",
     "compact_heap* do_compaction compact_allocate invert_root bf_reset nf_reset ff_reset"},
    {"major allocation", true,
     "alloc_shr* fl_allocate fl_add_block* nf_allocate* ff_allocate* bf_allocate* "
     "bf_insert_remnant* bf_replenish_small bf_add_blocks nf_add_blocks ff_add_blocks "
     "bf_make_free_blocks nf_make_free_blocks ff_make_free_blocks ff_truncate_flp "
     "shared_try_alloc alloc_for_heap pool_global_adopt adopt_pool_stats_with_lock "
     "caml_make_free_blocks caml_clip_heap_chunk_wsz caml_allocation_color",
     "allocate_block bf_insert_block bf_split* bf_splay* bf_remove* bf_search truncate_flp "
     "pool_allocate pool_acquire pool_find pool_initialize large_allocate expand_heap "
     "add_to_heap page_table_modify page_table_add page_table_resize"},
    {"roots and pacing", true,
     "do_local_roots* caml_scan_global_* caml_iterate_global_roots final_do_roots "
     "final_do_strong_roots final_do_weak_roots check_urgent_gc alloc_small_dispatch "
     "handle_gc_interrupt poll_gc_work major_collection_slice opportunistic_major_* "
     "do_opportunistic_major_slice update_major_slice_work commit_major_slice_work "
     "get_major_slice_work is_complete_phase_* finish_major_cycle* cycle_all_domains_callback "
     "cycle_major_heap_from_stw_single caml_cycle_heap* try_complete_gc_phase "
     "stw_cycle_all_domains stw_finish_major_cycle stw_try_complete_gc_phase "
     "stw_global_major_slice stw_api_barrier adopt_orphaned_work caml_try_run_on_all_domains* "
     "caml_enter_global_barrier caml_global_barrier* caml_plat_barrier_* "
     "decrement_stw_domains_still_processing caml_collect_gc_stats_sample* "
     "caml_collect_heap_stats_sample caml_final_update* generic_final_update gc_full_major_res "
     "gc_full_major_exn",
     "do_roots scan_stack scan_stack_frames scan_global_roots scan_native_globals stw_handler "
     "call_gc garbage_collection gc_dispatch final_update gc_minor gc_major gc_major_slice "
     "gc_full_major gc_compaction find_frame_descr"},
    // The mutator calls these two as well, and a flat profile cannot tell how often.
    {"write barrier (caml_modify)", false, "", "modify"},
    {"page table (caml_page_table_lookup)", false, "", "page_table_lookup"},
    {"polymorphic comparison", false, "compare_val do_compare_val",
     "compare equal notequal lessthan lessequal greaterthan greaterequal"},
    {"polymorphic hashing", false, "hash_univ_param caml_hash_mix_*", "hash hash_aux"}};

constexpr std::string_view common_since_5 =
    "mark alloc_shared spin_on_header pool_* large_allocate scan_stack* stw_handler pb_*";
constexpr std::string_view gone_in_5 =
    "mark_slice sweep_slice caml_oldify_* caml_empty_minor_heap caml_page_table_* caml_fl_* "
    "bf_allocate* bf_merge_block";
// OCaml 5 calls it for each frame of a stack, both to find roots and to take a backtrace.
constexpr std::string_view frame_lookup = "caml_find_frame_descr";

bool is_listed(std::string_view symbol, std::string_view patterns) {
  while (!patterns.empty()) {
    std::string_view pattern = take_until(patterns, ' ');
    const bool is_prefix = pattern.ends_with('*');
    pattern.remove_suffix(is_prefix ? 1 : 0);
    if (is_prefix ? symbol.starts_with(pattern) : symbol == pattern) return true;
  }
  return false;
}

}  // namespace

RuntimeFunction runtime_function(std::string_view symbol) {
  std::string_view stem = symbol;
  const bool prefixed = skip(stem, "caml_");
  for (const RuntimeActivity& activity : runtime_activities) {
    if (is_listed(stem, activity.symbols) || (prefixed && is_listed(symbol, activity.symbols))) {
      return {&activity, true};
    }
    if (is_listed(stem, activity.common_symbols)) {
      return {&activity, prefixed && symbol != frame_lookup};
    }
  }
  return {};
}

bool is_ocaml_symbol(std::string_view symbol) {
  return symbol.starts_with("caml_") || demangle(symbol) != symbol ||
         runtime_function(symbol).is_certain;
}

bool runs_callbacks(std::string_view symbol) {
  return is_listed(symbol,
                   "caml_final_do_calls* caml_execute_signal* caml_memprof_handle_postponed* "
                   "caml_memprof_run_callbacks* caml_thread_yield");
}

void Neighbours::add(std::string_view symbol) {
  const RuntimeFunction function = runtime_function(symbol);
  has_ocaml_ = has_ocaml_ || is_ocaml_symbol(symbol);
  has_collector_ |= function.is_gc() && function.is_certain;
  is_before_5_ |= is_listed(symbol, gone_in_5);
  takes_backtraces_ |= is_listed(symbol, "caml_stash_backtrace caml_next_frame_descriptor");
}

Neighbours::Owner Neighbours::owner_of(std::string_view symbol) const {
  if (!has_ocaml_ || (is_before_5_ && is_listed(symbol, common_since_5))) return Owner::other;
  if (!runtime_function(symbol).is_gc()) return Owner::runtime;
  if (symbol == frame_lookup && takes_backtraces_) return Owner::unknown;
  return has_collector_ ? Owner::runtime : Owner::unknown;
}

std::string_view bare_symbol(std::string_view symbol) {
  if (is_unnamed(symbol)) return symbol;
  skip_past(symbol, "`");  // DTrace puts the module first
  for (const std::string_view suffix :
       {"+0x", "@plt", "@@GLIBC", "@GLIBC", "_[k]", "_[i]", " (inlined)"}) {
    symbol = symbol.substr(0, symbol.find(suffix));
  }
  // A C name has no dot or space, so these begin a suffix or a further column.
  std::string_view name = symbol.substr(0, symbol.find_first_of(". "));
  skip(name, "_");  // as on macOS
  if (name.starts_with("caml_") || runtime_function(name).activity != nullptr) return name;
  // In OCaml's own names, a dot follows a module.
  const bool is_clone =
      has(symbol, ".constprop.") || has(symbol, ".isra.") || has(symbol, ".part.");
  return is_clone ? symbol.substr(0, symbol.find('.')) : symbol;
}

bool is_unnamed(std::string_view symbol) {
  const bool is_address =
      symbol.size() >= 12 && symbol.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return is_address || symbol.starts_with("0x") || symbol.starts_with('[');
}

}  // namespace gcsim::readers
