#include "runtimes/hotspot/advice.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "runtimes/hotspot/common/settings.hpp"
#include "runtimes/hotspot/models.hpp"
#include "runtimes/hotspot/start_up.hpp"

namespace gcsim::hotspot {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

std::string flag_for(const SettingSpec& spec, std::uint64_t value) {
  if (spec.name.starts_with("Xm"))
    return fmt::format("-{}{}", spec.name, format_setting_value(spec, value));
  if (spec.unit == Unit::choice) return fmt::format("-XX:{}{}", value != 0 ? '+' : '-', spec.name);
  return fmt::format(
      "-XX:{}={}", spec.name,
      spec.unit == Unit::bytes ? format_setting_value(spec, value) : std::to_string(value));
}

// The limits that a JVM ties to the heap's. Direct buffers get as much as the heap can hold, which
// is less than Xmx by up to a third, depending on the collector and its survivor spaces.
std::vector<std::string> limits_beside_heap(const Settings& changes, const Usage& usage) {
  const SettingSpec& size = find_flag("Xmx")->spec;
  const std::uint64_t before = usage.current().at("Xmx");
  const std::uint64_t after = overlaid(usage.current(), changes).at("Xmx");
  std::vector<std::string> flags;
  if (option_value(usage.options, "SoftMaxHeapSize") > after)
    flags.push_back("-XX:SoftMaxHeapSize=" + format_setting_value(size, after));
  const std::uint64_t for_buffers =
      usage.container > Bytes{} ? usage.container.count : std::max(before, after);
  if (option_value(usage.options, buffers_follow_heap) &&
      (after < before || usage.off_heap > Bytes{after} * 2 / 3))
    flags.push_back("-XX:MaxDirectMemorySize=" + format_setting_value(size, for_buffers));
  return flags;
}

// Of a JVM that a build tool forks to run tests. Null for any other.
const char* place_in_build(std::span<const std::string> command) {
  constexpr std::array<std::pair<std::string_view, const char*>, 3> runners{
      {{"surefire", "Maven forks this JVM: put these in Surefire's <argLine>, or in -DargLine."},
       {"org.apache.tools.ant.taskdefs.",
        "Ant forks this JVM: put these in a <jvmarg line=\"...\"/> of its task."},
       {"GradleWorkerMain", "Gradle forks this JVM: put these in its task's jvmArgs."}}};
  for (const auto& [mark, place] : runners) {
    const auto is_marked = [&, mark = mark](const std::string& word) {
      return word.find(mark) != word.npos;
    };
    if (std::ranges::any_of(command, is_marked)) return place;
  }
  return nullptr;
}

}  // namespace

PasteLines jvm_lines(const Scenario& scenario, const Usage& usage) {
  Settings changes = changes_from(usage.current(), scenario.pinned);
  const Settings all = overlaid(usage.current(), scenario.pinned);
  // -Xmn and -Xms each set flags that have to be given again after them.
  const auto add = [&](const char* name) {
    if (all.contains(name)) changes.emplace(name, all.at(name));
  };
  const bool changes_limit = changes.contains("Xmx");
  // In a container the JVM would derive other sizes than it did here.
  const bool is_contained = usage.container > Bytes{};
  if (is_contained) add("Xmx");
  if (moves_initial_size(changes)) add("Xms");
  if (changes.contains("Xms")) add("MinHeapSize");
  if (changes.contains("Xmn")) std::ranges::for_each(std::array{"NewSize", "MaxNewSize"}, add);
  // A zero is what another flag implies, or the JVM's own choice, and no flag can say that.
  std::erase_if(changes, [&](const auto& it) {
    const HeapFlag& flag = *find_flag(it.first);
    return it.first == "jdk" || (it.second == 0 && flag.spec.unit == Unit::bytes);
  });
  const std::string_view name = scenario.model->name;
  const Gc gc = collector_of(*scenario.model);
  const std::string own(collector_flags.at(ordinal(gc)));
  std::vector<std::string> flags;
  boost::split(flags, usage.options, [](char c) { return c == ','; });
  std::erase_if(flags, [&](const std::string& it) {
    return it.empty() || it == own || it.find('=') != it.npos;
  });
  for (std::string& flag : flags) flag.insert(0, "-XX:-");
  flags.push_back("-XX:+" + own);
  // It is the only kind from JDK 24 on.
  if (gc == Gc::z && all.at("jdk") >= 21 && all.at("jdk") < 23)
    flags.emplace_back("-XX:+ZGenerational");
  for (const SettingSpec& spec : scenario.model->settings) {
    const auto value = changes.find(spec.name);
    if (value == changes.end()) continue;
    if (is_experimental(spec.name)) flags.emplace_back("-XX:+UnlockExperimentalVMOptions");
    flags.push_back(flag_for(spec, value->second));
  }
  std::ranges::move(limits_beside_heap(changes, usage), std::back_inserter(flags));
  std::string remarks;
  if (usage.model.starts_with("hotspot") && usage.model != name)
    remarks += fmt::format(" They replace {} with {}.", usage.model, name);
  if (changes_limit) remarks += " -Xmx suits this input: a larger one may need more.";
  const std::string words = boost::join(flags, " ");
  const std::string to_try =
      is_contained ? fmt::format("{} -XX:MaxRAM={}", words, usage.container.count) : words;
  // A flag reaches one JVM. This variable reaches all, and wins over their own flags.
  const char* place = place_in_build(usage.command);
  if (usage.has_several_processes && (place == nullptr || !usage.are_named)) {
    const char* earlier = std::getenv("_JAVA_OPTIONS");
    return {
        .environment = fmt::format("_JAVA_OPTIONS=\"$_JAVA_OPTIONS {}\"", words),
        .note = "Put this before the command, so that it reaches each of its JVMs." + remarks,
        .variable = fmt::format("_JAVA_OPTIONS={} {}", earlier == nullptr ? "" : earlier, to_try)};
  }
  // The JDK's other tools hand the JVM only what follows -J.
  const bool is_tool = !usage.executable.empty() && usage.executable != "java";
  const std::string prefix = is_tool ? "-J" : "";
  return {
      .flags = prefix + boost::join(flags, ' ' + prefix),
      .note = (place != nullptr ? place
               : is_tool ? fmt::format("Put these after any -J flags of {}.", usage.executable)
                         : "Put these after the JVM's other flags, and before the class or -jar.") +
              remarks,
      .runtime_flags = to_try};
}

std::string heap_sizes_up_to(std::uint64_t most) {
  std::string sizes = fmt::format("Xmx={}", most);
  for (std::uint64_t octave = 16 * mebibyte; octave < most; octave *= 2) {
    for (std::uint64_t size = octave; size < std::min(2 * octave, most); size += octave / 4) {
      sizes += fmt::format(",{}", size);
    }
  }
  return sizes;
}

std::vector<std::string> sizes_to_search(const Result& current, bool saves_memory) {
  const std::uint64_t most = current.settings.at("Xmx");
  const double useful = std::min(1.5 * *current.counts.allocated_bytes, static_cast<double>(most));
  std::string young = "Xmn=2M,4M";
  std::string initial = "Xms=16M,32M";
  for (std::uint64_t size = 8; static_cast<double>(size * mebibyte) < useful; size *= 2) {
    young += fmt::format(",{}M,{}M", size, size * 3 / 2);
    if (size >= 32) initial += fmt::format(",{}M", 2 * size);
  }
  std::vector<std::string> axes{young, initial};
  if (saves_memory) {
    const auto roomy = static_cast<std::uint64_t>(4 * *current.memory.peak_resident_bytes);
    axes.insert(axes.begin(), heap_sizes_up_to(std::min(most, std::bit_floor(roomy))));
  }
  if (current.model == "hotspot-serial") {
    axes.insert(axes.end(), {"SurvivorRatio=1,2,4,8,32", "MaxTenuringThreshold=0,1,3,15",
                             "MinHeapFreeRatio=10,20,40,60"});
  } else if (current.model == "hotspot-parallel") {
    axes.insert(axes.end(), {"GCTimeRatio=4,19,99", "UseAdaptiveSizePolicy=false,true"});
  } else {
    axes.emplace_back("MaxGCPauseMillis=5,10,25,50,100,200,500");
  }
  if (current.major_causes.at(ordinal(MajorCause::metaspace)).second > 0) {
    const std::uint64_t now = current.settings.at("MetaspaceSize");
    std::string sizes = fmt::format("MetaspaceSize={}", now);
    for (std::uint64_t size = 64 * mebibyte; size <= std::max(4 * now, 1024 * mebibyte);
         size *= 2) {
      if (size > now) sizes += fmt::format(",{}", size);
    }
    axes.push_back(sizes);
  }
  return axes;
}

}  // namespace gcsim::hotspot
