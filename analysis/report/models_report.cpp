#include "analysis/report/models_report.hpp"

#include <fmt/format.h>

#include "analysis/results/format.hpp"
#include "runtimes/list.hpp"
#include "traces/json_file.hpp"

namespace gcsim {
namespace {

std::vector<std::string_view> aliases(const SettingSpec& spec) {
  std::vector<std::string_view> names{spec.alias, spec.neutral};
  std::erase(names, "");
  return names;
}

}  // namespace

std::string models_json() {
  Json all = Json::array();
  for (const Model* listed : models()) {
    const Model& model = *listed;
    Json settings = Json::array();
    for (const SettingSpec& spec : model.settings) {
      settings.push_back({{"name", spec.name},
                          {"aliases", aliases(spec)},
                          {"unit", unit_name(spec.unit)},
                          {"default", spec.fallback},
                          {"min", spec.min},
                          {"max", spec.max},
                          {"help", spec.help}});
      for (const std::string_view choice : spec.choices)
        settings.back()["choices"].push_back(choice);
    }
    all.push_back({{"name", model.name},
                   {"help", model.help},
                   {"validated", model.validated},
                   {"settings", settings}});
    if (const OtherFlags flags = model.runtime().other_flags(model); !flags.unmodelled.empty()) {
      all.back()["other_flags"] = {{"without_effect", flags.without_effect},
                                   {"not_modelled", flags.unmodelled}};
    }
  }
  return pretty({{"schema", 1}, {"models", all}});
}

std::string models_text() {
  std::string text;
  for (const Model* listed : models()) {
    const Model& model = *listed;
    Table table("llrll");
    for (const SettingSpec& spec : model.settings) {
      table.add({fmt::format("  {}", spec.name), fmt::format("{}", fmt::join(aliases(spec), ", ")),
                 format_setting_value(spec, spec.fallback), std::string(unit_name(spec.unit)),
                 std::string(spec.help)});
    }
    text +=
        fmt::format("{}{}: {}\n{}", text.empty() ? "" : "\n", model.name, model.help, table.text());
  }
  return text;
}

}  // namespace gcsim
