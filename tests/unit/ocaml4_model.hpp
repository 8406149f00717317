// The OCaml 4 collector behind a plain interface, so that the tests compile it only once.
#pragma once

#include <memory>
#include <string>

#include "heap/models.hpp"
#include "heap/statistics.hpp"
#include "heap/work.hpp"
#include "traces/event.hpp"

namespace gcsim {

class Ocaml4Model final : public TraceSink {
 public:
  // `pinned` is written as for --set.
  explicit Ocaml4Model(const std::string& pinned, MarkLoop loop = MarkLoop::depth_first);
  ~Ocaml4Model() override;

  void epoch(const Epoch& epoch) override;
  void event(const Event& event) override;

  bool holds(ObjectId id);
  bool is_young(ObjectId id);
  Words size();
  Words used_words();
  Statistics statistics();
  [[nodiscard]] std::uint64_t count(Work work) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace gcsim
