#include "analysis/readers/runtime_symbols.hpp"

#include "analysis/readers/words.hpp"

namespace gcsim::readers {
namespace {

// The first match counts.
constexpr RuntimeActivity runtime_activities[] = {
    {"minor collection", true,
     "oldify_* empty_minor_heap* stw_empty_minor_heap* try_empty_minor_heap* minor_collection "
     "try_update_object_header"},
    {"marking", true,
     "mark_slice* do_some_marking mark_stack_* realloc_mark_stack darken* redarken_chunk "
     "mark_ephe_aux ephe_mark clean_slice ephe_clean* start_cycle"},
    {"sweeping", true,
     "sweep_slice pool_sweep large_alloc_sweep ephe_sweep fl_merge_block fl_init_merge "
     "bf_merge_block nf_merge_block ff_merge_block bf_insert_sweep bf_init_merge"},
    {"compaction", true,
     "compact_heap* do_compaction compact_allocate init_compact_allocate compact_update_* "
     "invert_pointer_at invert_root"},
    {"major allocation", true,
     "alloc_shr* fl_allocate fl_add_block* allocate_block nf_allocate* ff_allocate* bf_allocate* "
     "bf_insert_* bf_split* bf_splay* bf_remove* bf_search bf_replenish_small bf_add_blocks "
     "shared_try_alloc pool_allocate large_allocate expand_heap alloc_for_heap add_to_heap "
     "page_table_modify page_table_add page_table_resize"},
    {"roots and pacing", true,
     "do_local_roots* do_roots scan_stack scan_global_* iterate_global_roots call_gc "
     "garbage_collection gc_dispatch check_urgent_gc alloc_small_dispatch handle_gc_interrupt "
     "poll_gc_work major_collection_slice opportunistic_major_collection_slice "
     "finish_major_cycle cycle_all_domains_callback stw_cycle_all_domains final_update_* "
     "gc_minor gc_major gc_major_slice gc_full_major gc_compaction"},
    // The mutator calls these two as well, and a flat profile cannot tell how often.
    {"write barrier (caml_modify)", false, "modify"},
    {"page table (caml_page_table_lookup)", false, "page_table_lookup"},
    {"polymorphic comparison", false,
     "compare_val do_compare_val compare equal notequal lessthan lessequal greaterthan "
     "greaterequal"},
    {"polymorphic hashing", false, "hash hash_aux hash_univ_param hash_mix_*"}};

}  // namespace

const RuntimeActivity* activity_of(std::string_view symbol) {
  if (!skip(symbol, "caml_")) skip(symbol, "_caml_");
  for (const RuntimeActivity& activity : runtime_activities) {
    for (std::string_view rest = activity.symbols; !rest.empty();) {
      std::string_view pattern = take_until(rest, ' ');
      const bool is_prefix = pattern.ends_with('*');
      pattern.remove_suffix(is_prefix ? 1 : 0);
      if (is_prefix ? symbol.starts_with(pattern) : symbol == pattern) return &activity;
    }
  }
  return nullptr;
}

std::string_view bare_symbol(std::string_view symbol) {
  if (is_unnamed(symbol)) return symbol;
  skip_past(symbol, "`");  // DTrace puts the module first
  for (const std::string_view suffix : {"+0x", "@plt", "@@GLIBC", "@GLIBC", "_[k]", "_[i]"}) {
    symbol = symbol.substr(0, symbol.find(suffix));
  }
  // In OCaml's own names, a dot follows a module.
  const bool is_c = activity_of(symbol.substr(0, symbol.find('.'))) != nullptr ||
                    symbol.starts_with("caml_") || has(symbol, ".constprop.") ||
                    has(symbol, ".isra.") || has(symbol, ".part.");
  return is_c ? symbol.substr(0, symbol.find('.')) : symbol;
}

bool is_unnamed(std::string_view symbol) {
  const bool is_address =
      symbol.size() >= 12 && symbol.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return is_address || symbol.starts_with("0x") || symbol.starts_with('[');
}

}  // namespace gcsim::readers
