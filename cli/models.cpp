#include "runtimes/list.hpp"

#include <fmt/format.h>

#include "analysis/report/format.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "traces/json_file.hpp"

namespace gcsim::cli {
namespace {

class Models final : public Command {
 public:
  Description describe() override {
    return {"models",
            "List the collectors and their settings",
            "gcsim models",
            {{"--json", &json_, "Print JSON"}}};
  }

  int run() override {
    print(json_ ? as_json() : as_text());
    return done;
  }

 private:
  static std::vector<std::string_view> aliases(const SettingSpec& spec) {
    std::vector<std::string_view> names{spec.alias, spec.neutral};
    std::erase(names, "");
    return names;
  }

  static std::string as_json() {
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
    }
    return pretty({{"schema", 1}, {"models", all}});
  }

  static std::string as_text() {
    std::string text;
    for (const Model* listed : models()) {
      const Model& model = *listed;
      Table table("llrll");
      for (const SettingSpec& spec : model.settings) {
        table.add({fmt::format("  {}", spec.name),
                   fmt::format("{}", fmt::join(aliases(spec), ", ")),
                   format_setting_value(spec, spec.fallback), std::string(unit_name(spec.unit)),
                   std::string(spec.help)});
      }
      text += fmt::format("{}{}: {}\n{}", text.empty() ? "" : "\n", model.name, model.help,
                          table.text());
    }
    return text;
  }

  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> models_command() { return std::make_unique<Models>(); }

}  // namespace gcsim::cli
