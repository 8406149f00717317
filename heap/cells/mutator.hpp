// Does to the simulated heap what the program did in an epoch: allocates, and writes through the
// barrier.
#pragma once

#include <cstring>
#include <vector>

#include "heap/cells/generations.hpp"
#include "heap/cells/marking.hpp"
#include "heap/cells/nursery.hpp"
#include "heap/cells/remembered_set.hpp"
#include "traces/metadata.hpp"

namespace gcsim {

template <Meter M, class OldSpace>
class Mutator {
 public:
  Mutator(Store& store, M& meter, Nursery<M>& nursery, OldSpace& major, Marking<M>& marking,
          RememberedSet& remembered, Referrers& referrers, const UnwrittenShares& unwritten)
      : store_(store),
        meter_(meter),
        nursery_(nursery),
        major_(major),
        marking_(marking),
        remembered_(remembered),
        names_(referrers.names),
        roots_(referrers.roots),
        unwritten_(unwritten) {}

  void run(const Epoch& epoch, Allocation allocation) {
    Ref* places = names_.add(epoch.objects.size());
    place_objects(epoch.objects, places);
    fill_objects(epoch, places);
    if (M::sees_memory) nursery_.spread(epoch, places, allocation.young);
    nursery_.allocate(allocation.young);
    if (M::sees_memory) read_referents(epoch);
    meter_.count(Work::barrier, epoch.totals.barriers);
    for (const Write& write : epoch.writes) apply(write);
    roots_.update(epoch, names_);
  }

 private:
  // OCaml has nothing like a Java reference object, so its referent is held strongly.
  static Layout layout_of(const Object& object) {
    static constexpr std::array layouts{Layout::scanned, Layout::opaque, Layout::ephemeron,
                                        Layout::scanned};
    return layouts[ordinal(object.kind)];
  }

  void place_objects(std::span<const Object> objects, Ref* places) {
    const Ref first = nursery_.take_cells(0);
    std::uint64_t cells = 0;
    for (std::size_t i = 0; i < objects.size();) {
      if (starts_young(objects[i])) [[likely]] {
        places[i] = first + static_cast<std::uint32_t>(cells);
        cells += words_of(objects[i++]);
      } else {
        i += place_block(objects.subspan(i), places + i);
      }
    }
    nursery_.take_cells(cells);
  }

  // Allocates one direct object and those carved from the same block. Returns how many that is.
  std::size_t place_block(std::span<const Object> objects, Ref* places) {
    std::size_t count = 1;
    std::uint32_t words = words_of(objects[0]);
    for (; OldSpace::unmarshals_in_one_block && count < objects.size() &&
           objects[count].placement == Placement::carved &&
           words + words_of(objects[count]) <= Chunks::max_words;
         ++count) {
      words += words_of(objects[count]);
    }
    const Bytes size = to_bytes(Words{words});
    const Bytes written =
        is_buffer(objects[0]) && count == 1 ? unwritten_.written_part(size) : size;
    Ref at = written == size ? major_.allocate(words)
                             : major_.allocate_buffer(words, to_words(written).count);
    meter_.store(Activity::mutator, store_.address(at), written);
    for (std::size_t i = 0; i < count; ++i) {
      places[i] = at;
      store_.set_header(at, {words_of(objects[i]), layout_of(objects[i]), major_.colour_at(at)});
      at += words_of(objects[i]);
    }
    return count;
  }

  // Most objects have a few slots, and copying a fixed number of them saves a branch on each.
  void fill_objects(const Epoch& epoch, const Ref* places) {
    constexpr std::uint32_t few = 8;
    static_assert(few < Nursery<M>::slack);
    const Ref* values = resolve_slots(epoch, few);
    for (const Object& object : epoch.objects) {
      const Ref place = *places++;
      const std::uint32_t words = words_of(object);
      if (store_.is_old(place)) [[unlikely]] {
        fill_old(object, place, values);
      } else {
        store_.set_header(place, {words, layout_of(object), Colour::white});
        std::memcpy(&store_[place + 1], values, few * sizeof(Ref));
        if ((object.kind != Kind::opaque) & ((object.slots > few) | (object.slots + 1 < words))) {
          copy_slots(object, place, values);
        }
      }
      values += object.slots;
    }
  }

  const Ref* resolve_slots(const Epoch& epoch, std::size_t padding) {
    values_.resize(std::max(values_.size(), epoch.slots.size() + padding));
    names_.use_all(epoch.slots, values_.data());
    return values_.data();
  }

  // A trace has no loads. But what the epoch's survivors point to, the program had at hand, so
  // those stand for its reads. They follow the data, as a setting moves it about.
  void read_referents(const Epoch& epoch) {
    for (const Ref value : std::span(values_.data(), epoch.slots.size())) {
      if (store_.is_old(value)) meter_.load(Activity::mutator, store_.address(value));
      if (store_.is_young(value)) meter_.load(Activity::mutator, nursery_.address(value));
    }
  }

  void copy_slots(const Object& object, Ref place, const Ref* values) {
    Ref* rest = std::copy_n(values, object.slots, &store_[place + 1]);
    std::fill_n(rest, words_of(object) - 1 - object.slots, null_ref);
  }

  void fill_old(const Object& object, Ref place, const Ref* values) {
    if (object.kind == Kind::opaque) return;
    copy_slots(object, place, values);
    if (object.kind == Kind::ephemeron) marking_.ephemerons().push_back(place);
    for (std::uint32_t i = 0; i < object.slots; ++i) {
      if (store_.is_young(values[i])) remember(place, place + 1 + i);
    }
  }

  void remember(Ref object, Ref slot) {
    meter_.store(Activity::barrier,
                 layout::remembered_set + to_bytes(Words{remembered_.slots().size()}));
    if (store_.header(object).layout() == Layout::ephemeron) {
      remembered_.add_weak(object, slot);
    } else {
      remembered_.add(slot);
    }
  }

  // caml_modify, and do_set for weak slots.
  void apply(const Write& write) {
    const Ref object = names_.use(write.object);
    if (object == null_ref) return;
    const Header header = store_.header(object);
    if (header.layout() == Layout::opaque || write.slot >= header.words() - 1) {
      throw Error("a write goes to slot {} of object {}, which has no such slot", write.slot,
                  raw(write.object));
    }
    const bool weak = header.layout() == Layout::ephemeron;
    const Ref value = weak && write.slot > 0 ? names_.peek(write.value) : names_.use(write.value);
    const Ref slot = object + 1 + write.slot;
    const Ref previous = std::exchange(store_[slot], value);
    if (store_.is_young(object)) {
      return meter_.store(Activity::barrier,
                          nursery_.address(object) + word_size * (slot - object));
    }
    meter_.store(Activity::barrier, store_.address(slot));
    if (store_.is_young(value) && !store_.is_young(previous)) remember(object, slot);
    if (weak) return;
    if (!store_.is_young(previous)) marking_.overwritten(previous);
    // The first young store of the epoch is either the entry just added, or replaced a young value.
    const bool first_counted = store_.is_young(value) || store_.is_young(previous);
    remembered_.add_duplicates(write.young_stores - (write.young_stores > 0 && first_counted));
  }

  Store& store_;
  M& meter_;
  Nursery<M>& nursery_;
  OldSpace& major_;
  Marking<M>& marking_;
  RememberedSet& remembered_;
  Names& names_;
  Roots& roots_;
  const UnwrittenShares& unwritten_;
  std::vector<Ref> values_;
};

}  // namespace gcsim
