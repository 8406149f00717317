#include "sim/machine/profile.hpp"

#include "tests/unit/support/scratch.hpp"
#include "tests/unit/support/trace_records.hpp"

namespace gcsim {
namespace {

class ProfileFile : public testing::Test {
 protected:
  Profile load(const std::string& text) {
    std::ofstream(path) << text;
    return load_profile(path);
  }
  static std::string with(const std::string& members) {
    return R"({"schema": 1, "kind": "profile", )" + members + "}";
  }

  static std::string with_costs(const std::string& members) {
    return with(R"("costs": {"ocaml-4": {)" + members + "}}");
  }
  static Costs& costs(Profile& profile) { return profile.families.at("ocaml-4"); }

  Scratch scratch;
  std::string path = scratch / "profile.json";
};

TEST_F(ProfileFile, RoundTrips) {
  Profile profile = default_profile();
  profile.machine = "a synthetic CPU";
  costs(profile).calibrated = true;
  profile.hertz = 2e9;
  profile.geometry.tlb_entries = 64;
  costs(profile).cycles.work[ordinal(Work::slice)] = 12.25;
  costs(profile).cycles.stalls[ordinal(Activity::marking)][2] = 77.5;
  Profile loaded = load(to_json_text(profile));
  EXPECT_EQ(to_json_text(loaded), to_json_text(profile));
  EXPECT_EQ(loaded.geometry, profile.geometry);
  EXPECT_EQ(costs(loaded).cycles.work[ordinal(Work::slice)], 12.25);
  EXPECT_EQ(costs(loaded).cycles.stalls[ordinal(Activity::marking)][2], 77.5);
}

TEST_F(ProfileFile, WhatIsLeftOutComesFromTheDefault) {
  Profile expected = default_profile();
  costs(expected).calibrated = false;
  costs(expected).cycles.work[ordinal(Work::barrier)] = 3;
  expected.geometry.prefetch = false;
  const Profile loaded = load(with(R"("costs": {"ocaml-4": {"cycles": {"barrier": 3}}},
                                      "geometry": {"prefetch": false})"));
  EXPECT_EQ(to_json_text(loaded), to_json_text(expected));
}

TEST_F(ProfileFile, ErrorsNameTheFileAndTheCause) {
  EXPECT_THAT([&] { load_profile(path); }, fails_at(path, "No such file"));
  const std::map<std::string, std::string> causes{
      {"{", "parse error"},
      {"[]", "expected a JSON object"},
      {R"({"schema": 1, "kind": "measured"})", "not a machine profile"},
      {R"({"schema": 99, "kind": "profile"})", "schema 99"},
      {with(R"("hertz": 5)"), "hertz"},
      {with(R"("hertz": "fast")"), "must be number"},
      {with_costs(R"("cycles": {"barier": 1})"), "no cost named 'barier'"},
      {with_costs(R"("cycles": {"barrier": -1})"), "barrier must be from 0"},
      {with_costs(R"("stall_cycles": {"mark_slice": {"l9_miss": 1}})"), "l9_miss"},
      {with(R"("costs": {"cobol": {}})"), "cobol"},
      {with(R"("geometry": {"l1": {"ways": 0}})"), "0 ways"}};
  for (const auto& mistake : causes) {
    EXPECT_THAT([&] { load(mistake.first); }, fails_at(path, mistake.second));
  }
}

TEST(PriceList, ChargesWorkAndMissesToTheirActivity) {
  PriceList prices;
  prices.work[ordinal(Work::marked_field)] = 2;
  prices.stalls[ordinal(Activity::sweeping)][0] = 10;
  Ledger ledger;
  ledger.work[ordinal(Work::marked_field)] = 7;
  ledger.traffic[ordinal(Activity::sweeping)].misses[0] = 3;
  EXPECT_EQ(prices.by_activity(ledger)[ordinal(Activity::marking)].count, 14);
  EXPECT_EQ(prices.by_activity(ledger)[ordinal(Activity::sweeping)].count, 30);
  EXPECT_EQ(prices.total(ledger).count, 44);
}

}  // namespace
}  // namespace gcsim
