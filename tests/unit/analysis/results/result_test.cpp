#include <gmock/gmock.h>

#include "analysis/results/result_json.hpp"

namespace gcsim {
namespace {

Result round_trip(const Result& result) {
  return result_from_json(Json::parse(pretty(to_json(result))));
}

TEST(ResultJson, EachFigureRoundTripsAndAbsentOnesStayAbsent) {
  for (const FigureSpec& given : figure_specs()) {
    Result result;
    given.of(result) = given.measure <= Measure::bytes ? 1e15 + 1 : 1.0 / 3;
    const Result back = round_trip(result);
    const Json json = to_json(result);
    for (const FigureSpec& spec : figure_specs()) {
      const bool present = &spec == &given;
      EXPECT_EQ(spec.of(back), present ? given.of(result) : Figure{}) << spec.path();
      EXPECT_EQ(json.value(spec.section_name(), Json::object()).contains(std::string(spec.key)),
                present);
    }
  }
}

TEST(ResultJson, TheRestRoundTrips) {
  Result result;
  result.kind = Result::Kind::measured;
  result.model = "ocaml-4.14";
  result.command = {"synthetic", "a b"};
  result.arguments_digest = "00ff";
  result.settings = {{"s", 262'144}};
  result.minor_causes = {{"program", 2}, {"nursery_full", 1}};
  result.major_causes = {{"pacer", 3}};
  result.work_units = {{"slice", 4}};
  result.activity_seconds = {{"mark_slice", 0.5}};
  result.runs = 5;
  result.spread = {{"time.gc_share", 0.01}};
  result.warnings = {warning::cut_short("it was killed")};
  const auto members = [](const Result& it) {
    return std::tie(it.kind, it.model, it.command, it.arguments_digest, it.settings,
                    it.minor_causes, it.major_causes, it.work_units, it.activity_seconds, it.runs,
                    it.spread, it.warnings);
  };
  EXPECT_EQ(members(round_trip(result)), members(result));
}

TEST(ResultJson, CountsAreIntegers) {
  Result result;
  result.counts.minor_collections = 12;
  EXPECT_EQ(to_json(result).at("counts").dump(), R"({"minor_collections":12})");
}

TEST(ResultJson, ImpossibleValuesAreRefused) {
  const std::map<std::string, std::string> causes{
      {R"({"kind": "profile"})", "not a gcsim result"},
      {R"({"schema": 2})", "schema 2"},
      {R"({"settings": {"s": -1}})", "setting s"},
      {R"({"time": {"gc_share": 1.5}})", "time.gc_share"},
      {R"({"time": {"gc_seconds": -1}})", "time.gc_seconds"},
      {R"({"counts": {"compactions": "two"}})", "counts.compactions"}};
  for (const auto& [change, cause] : causes) {
    Json json = to_json(Result{});
    json.update(Json::parse(change));
    EXPECT_THAT([&] { result_from_json(json); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  }
}

TEST(Result, TheShareIsOfAllCollectionsInTheWholeRun) {
  Result result;
  set_times(result, {1, 2, 3, 4}, 30);
  EXPECT_EQ(result.time.major_seconds, 9);
  EXPECT_EQ(result.time.total_seconds, 40);
  EXPECT_EQ(result.time.gc_share, 0.25);
}

}  // namespace
}  // namespace gcsim
