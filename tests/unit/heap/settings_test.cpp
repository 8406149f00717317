#include <gmock/gmock.h>

#include "runtimes/list.hpp"
#include "runtimes/ocaml/v4/settings.hpp"
#include "traces/error.hpp"

namespace gcsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Settings parse(const std::string& list) {
  return parse_settings(ocaml4_setting_specs(), {&list, 1});
}

TEST(Settings, TakeTheRuntimesUnitsOrExplicitOnes) {
  for (const char* text : {"s=256k", "s=262144", "s=0.25M", "s=2MiB", "minor_heap_size=256K",
                           "minor-heap=2MiB", " s = 256k ,", "s=1M,s=256k"}) {
    EXPECT_EQ(parse(text), (Settings{{"s", 262'144}})) << text;
  }
  EXPECT_EQ(parse("o=80%,n=1kB,heap=8MB"), (Settings{{"o", 80}, {"n", 1000}, {"h", 1'000'000}}));
}

TEST(Settings, MistakesNameTheirCause) {
  const std::map<std::string, std::string> causes{
      {"x=1", "unknown setting 'x'"},    {"=1", "unknown setting ''"},
      {"s", "expected NAME=VALUE"},      {"s=", "expected a number"},
      {"s=-1", "expected a number"},     {"s=nan", "expected a number"},
      {"s=1q", "expected a number"},     {"o=1MiB", "expected a number"},
      {"o=1.5", "a whole number"},       {"minor-heap=2M", "give a unit"},
      {"s=1k", "from 4k to 256M words"}, {"a=3", "from 0 to 2"}};
  for (const auto& mistake : causes) {
    EXPECT_THAT([&] { parse(mistake.first); },
                ThrowsMessage<UsageError>(HasSubstr(mistake.second)));
  }
}

TEST(Settings, WhatIsPrintedCanBePasted) {
  EXPECT_EQ(format_settings(ocaml4_setting_specs(), parse("o=1024,s=1024k")), "s=1M,o=1024");
  for (const SettingSpec& spec : ocaml4_setting_specs()) {
    for (const std::uint64_t value : {spec.min, spec.fallback, spec.max - 1, spec.max}) {
      const Settings settings{{std::string(spec.name), value}};
      EXPECT_EQ(parse(format_settings(ocaml4_setting_specs(), settings)), settings);
    }
  }
}

TEST(Settings, SizesAreDecimalOrBinary) {
  EXPECT_EQ(parse_bytes("4096").count, 4096U);
  EXPECT_EQ(parse_bytes("500MiB").count, 500U << 20);
  EXPECT_EQ(parse_bytes("1.5 GB").count, 1'500'000'000U);
  EXPECT_THROW(parse_bytes("lots"), UsageError);
  EXPECT_THROW(parse_bytes("99999999TiB"), UsageError);
}

TEST(Settings, PinnedBeatsProgramBeatsRecordedBeatsDefault) {
  LiveSettings live(ocaml4_setting_specs(), parse("s=32k,o=80,a=0"), parse("s=1M"));
  EXPECT_FALSE(live.program_sets("s", 8192));
  EXPECT_TRUE(live.program_sets("o", 200));
  EXPECT_EQ(format_settings(ocaml4_setting_specs(), live.values()),
            "s=1M,o=200,O=500,i=15,h=124k,a=0,w=1,M=44,m=100,n=8k");
  EXPECT_EQ(live.set_by_program(), parse("s=8k,o=200"));
}

TEST(Settings, AProgramsValuesAreClampedAndUnknownNamesIgnored) {
  LiveSettings live(ocaml4_setting_specs(), {}, {});
  EXPECT_TRUE(live.program_sets("w", 1000));
  EXPECT_EQ(live.values().at("w"), 50U);
  EXPECT_FALSE(live.program_sets("w", 50));
  EXPECT_FALSE(live.program_sets("verbose", 1));
}

TEST(Settings, TheDefaultModelIsTheRecordedRuntimes) {
  EXPECT_EQ(default_model({"ocaml-4.14"}).name, "ocaml-4.14");
  EXPECT_EQ(default_model({"synthetic"}).name, "ocaml-4.13");
  EXPECT_THAT([] { find_model("ocaml-3"); }, ThrowsMessage<UsageError>(HasSubstr("ocaml-4.13")));
}

}  // namespace
}  // namespace gcsim
