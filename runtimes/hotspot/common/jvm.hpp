// What a JVM adds to any of its collectors: collections for its own memory, and shared strings.
#pragma once

#include "runtimes/hotspot/common/metaspace.hpp"
#include "runtimes/hotspot/common/settings.hpp"
#include "runtimes/hotspot/common/shared_strings.hpp"

namespace gcsim::hotspot {

template <template <class> class Collector>
struct Jvm {
  template <Meter M>
  class Plan : public Collector<M> {
   public:
    Plan(Kit<M>& kit, const Settings& settings)
        : Collector<M>(kit, settings),
          kit_(kit),
          shares_strings_(settings.at("UseStringDeduplication") != 0 && can_deduplicate(settings)),
          metaspace_(Bytes{settings.at("MetaspaceSize")}) {}

    void event(const Event& event) {
      if (event.kind == EventKind::shareable && shares_strings_)
        strings_.add(kit_.graph.peek(event.object), event.amount);
      if (event.kind != EventKind::major || event.amount == 0) return;
      const bool is_for_code = event.name == code_cache_name;
      if (!is_for_code && !metaspace_.needs_collection(event)) return;
      kit_.note(footprint());
      kit_.tracer.clear_soft_references(false);
      collect(Urgency::full, is_for_code ? MajorCause::code_cache : MajorCause::metaspace);
      kit_.off_heap.release(kit_.graph, kit_.tracer.traced_all());
    }

    void collect(Urgency urgency, MajorCause cause) {
      const std::uint64_t majors = kit_.statistics.major_collections();
      Collector<M>::collect(urgency, cause);
      if (urgency != Urgency::routine || kit_.statistics.major_collections() > majors)
        metaspace_.unload_classes();
      if (shares_strings_) strings_.share();
    }

    [[nodiscard]] Footprint footprint() const {
      Footprint it = Collector<M>::footprint();
      it.resident += metaspace_.garbage();
      it.resident_if_full += metaspace_.garbage();
      return it;
    }

   private:
    Kit<M>& kit_;
    bool shares_strings_;
    Metaspace metaspace_;
    SharedStrings<M> strings_{kit_};
  };
};

}  // namespace gcsim::hotspot
