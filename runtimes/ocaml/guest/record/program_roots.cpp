#include "runtimes/ocaml/guest/record/program_roots.hpp"

#include <link.h>

#include <algorithm>

namespace gcsim::record::ocaml {
namespace {

// Calls `visit` with each segment of the shared object that holds `address`.
template <class Visit>
void for_each_segment(const Value* address, Visit visit) {
  auto each_object = [&](const dl_phdr_info& object) {
    std::vector<AddressRange> segments;
    for (const ElfW(Phdr) & it : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
      const Value start = object.dlpi_addr + it.p_vaddr;
      if (it.p_type == PT_LOAD) segments.emplace_back(fields(start), fields(start + it.p_memsz));
    }
    if (std::ranges::any_of(segments, [&](AddressRange it) { return it.holds(address); }))
      std::ranges::for_each(segments, visit);
  };
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* action) {
        (*static_cast<decltype(each_object)*>(action))(*object);
        return 0;
      },
      &each_object);
}

}  // namespace

ProgramRoots::ProgramRoots(const Runtime& runtime, Roots& mirror, Shadow& shadow)
    : runtime_(runtime), mirror_(mirror), shadow_(shadow) {
  for (Value** blocks = runtime.units; *blocks != nullptr; ++blocks) globals_.add_unit(*blocks);
}

// It may be mapped where a large block once was.
void ProgramRoots::add_plugin(const Value* blocks) {
  for_each_segment(blocks, [&](AddressRange segment) { shadow_.forget(segment); });
  plugins_.add_unit(blocks);
}

void ProgramRoots::weak_slot_read(Value value) {
  if (is_object(shadow_.id_of(value)) && (weakly_read_.empty() || weakly_read_.back() != value))
    weakly_read_.push_back(value);
}

std::vector<Value> ProgramRoots::list(DomainList domains) const {
  std::vector<Value> all;
  globals_.list(*runtime_.initialising_unit + 1, all);
  plugins_.list(plugins_.units(), all);
  runtime_.scan_c_globals(all);
  for (const Domain* domain : domains) {
    for (const auto* own : {&domain->native_roots, &domain->stack})
      all.insert(all.end(), own->begin(), own->end());
  }
  return all;
}

// A later domain keeps its place while an earlier one's stack goes up and down.
void ProgramRoots::add_own_roots(Domain& domain, bool is_first) {
  std::ranges::reverse(domain.stack);
  const std::size_t start = native_.size();
  native_.insert(native_.end(), domain.native_roots.begin(), domain.native_roots.end());
  if (is_first) return mirror_.replace(RootArea::stack, domain.stack);
  native_.insert(native_.end(), domain.stack.begin(), domain.stack.end());
  const std::size_t count = native_.size() - start;
  if (count > domain.root_room || count < domain.root_room / 4) domain.root_room = count * 3 / 2;
  native_.resize(start + domain.root_room, unit);
}

void ProgramRoots::update(DomainList domains, const std::vector<const Value*>& outside_writes) {
  const auto in_globals = [&](const Value* field) { return globals_.may_hold(field); };
  if (std::ranges::any_of(outside_writes, in_globals)) first_open_unit_ = 0;
  globals_.scan(first_open_unit_, *runtime_.initialising_unit + 1);
  first_open_unit_ = *runtime_.initialising_unit;
  plugins_.scan(0, plugins_.units());

  native_.clear();
  runtime_.scan_c_globals(native_);
  shared_ = native_.size();
  for (Domain* domain : domains) add_own_roots(*domain, domain == domains.front());
  native_.insert(native_.end(), weakly_read_.begin(), weakly_read_.end());
  weak_reads_ += weakly_read_.size();
  weakly_read_.clear();
  mirror_.replace(RootArea::native, native_);

  for (Domain* domain : domains) {
    for (const Value it : domain->continuations) continuations_.touch(it);
    domain->continuations.clear();
  }
  continuations_.update();
  for (const Domain* domain : domains) continuations_.watch_those_in(domain->stack);
}

}  // namespace gcsim::record::ocaml
