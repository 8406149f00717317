// The clock that a collector's policy sees. It goes by the profile and the recording alone, so a
// replay's counts are the same with any baseline, and with the cache model or without.
#pragma once

#include "heap/clock.hpp"
#include "sim/machine/profile.hpp"
#include "sim/model.hpp"

namespace gcsim {

class PricedClock final : public Clock {
 public:
  PricedClock(const TraceSummary& trace, const Profile& profile, const Model& model);

  void collection_ended(const Ledger& ledger);

  [[nodiscard]] double program_seconds(Bytes allocated) const override;
  [[nodiscard]] double collection_seconds() const override { return last_; }
  [[nodiscard]] double copying_share() const override { return copying_share_; }

 private:
  const Profile& profile_;
  const PriceList& prices_;
  Bytes allocated_;
  Bytes warm_up_;
  std::vector<double> pace_;
  double last_ = 0;
  double copying_share_ = 1;
};

}  // namespace gcsim
