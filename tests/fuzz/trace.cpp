// The trace reader, with replay behind it. The input is a byte that picks what reads it, and then a
// chunk of records, which gets a valid checksum here.
#include "analysis/inference/predictor.hpp"
#include "analysis/report/census_report.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/site_report.hpp"
#include "analysis/sites/sites.hpp"
#include "runtimes/list.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "traces/text/export.hpp"

namespace gcsim {
namespace {

// A valid trace may ask for gigabytes in a few bytes. That is slow, and no fault.
struct Budget final : TraceSink {
  Bytes left{64 << 20};

  void spend(Bytes size) {
    if (size > left) throw Error("over budget");
    left -= size;
  }
  void epoch(const Epoch& epoch) override {
    spend(epoch.totals.young_bytes + epoch.totals.stack_depth);
    for (const Object& object : epoch.objects) spend(object.size);
    for (const std::uint32_t count : epoch.totals.root_counts) spend(word_size * count);
    for (const Write& write : epoch.writes) spend(word_size * write.young_stores);
  }
  void event(const Event& event) override {
    spend(Bytes{1 << 20});
    if (event.kind == EventKind::set) spend(word_size * std::min(event.amount, left.count));
  }
};

}  // namespace

void fuzz(std::string_view input) {
  if (input.empty()) return;
  const auto choice = static_cast<std::uint8_t>(input.front());
  ChunkWriter file(scratch_file("trace"));
  file.write(to_json_text(TraceHeader{"synthetic"}));
  file.write(input.substr(1));
  file.finish(to_json_text(TraceSummary{}));

  const Trace trace = open_trace(scratch_file("trace"));
  Budget budget;
  trace.read(budget);
  const std::size_t reader = choice % 16;
  if (reader < models().size()) {
    static const Profile profile = default_profile();
    const Model& model = *models()[reader];
    const std::vector<std::string> small{
        setting_named(model.settings, "s") == nullptr ? "heap=2MiB" : "s=4k",
        setting_named(model.settings, "a") != nullptr ? fmt::format("a={}", choice / 16 % 3) : ""};
    report(Predictor(trace, {profile, choice >= 224})
               .predict({&model, parse_settings(model.settings, small)}));
  } else if (reader == 15) {
    report(find_sites(Predictor(trace, {default_profile(), false}), {&trace.model()}, {}), 10);
  } else if (reader % 2 == 0) {
    report(trace, take_census(trace));
  } else {
    OutputFile nowhere("/dev/null");
    export_text(trace, nowhere);
  }
}

}  // namespace gcsim
