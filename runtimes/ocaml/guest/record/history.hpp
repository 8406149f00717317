// What a recorder has to know of the time before its window.
#pragma once

#include <algorithm>
#include <vector>

#include "runtimes/ocaml/guest/vm/settings.hpp"

namespace gcsim::record::ocaml {

struct History {
  Settings settings;           // in force
  std::vector<Event> changes;  // the latest to each
  std::vector<const Value*> plugins;
  bool has_memprof = false;

  void add(const Event& change) {
    std::erase_if(changes, [&](const Event& it) {
      return it.name == change.name && (it.limit == change.limit || it.name != "s");
    });
    changes.push_back(change);
  }
};

}  // namespace gcsim::record::ocaml
