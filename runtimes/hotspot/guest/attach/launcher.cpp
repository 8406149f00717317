// The way into a JVM. Every tool of a JDK starts by calling JLI_Launch, which is interposed here.
// The launcher then calls JNI_CreateJavaVM with all its options, and gcsim adds its own.
#include <jni.h>
#include <unistd.h>

#include <cstdlib>

#include "runtimes/hotspot/guest/attach/agent.hpp"
#include "runtimes/hotspot/guest/attach/options.hpp"
#include "traces/record/guest/redirect.hpp"

namespace gcsim::record::hotspot {
namespace {

Guest* guest = nullptr;
void* libjvm = nullptr;

std::vector<std::string> program_names;  // once the JVM's options are known

// If this JVM is the command itself, running it could only waste the user's time. One that a
// script or a build tool started has to do its work.
void refuse(const std::string& advice) {
  if (!guest->is_wanted(program_names)) return;
  guest->refuse(advice);
  if (guest->is_the_command()) _exit(EXIT_FAILURE);
}

// The heap's is null if it is not known, which only recording minds.
std::pair<const Layout*, const HeapLayout*> layouts() {
  try {
    const VmStructs structs(libjvm);
    const auto* layout = new Layout(structs);
    if (has_known_heap(layout->version)) return {layout, new HeapLayout(structs)};
    if (guest->session().task == Task::measure) return {layout, nullptr};
    throw Failure("it is version " + std::to_string(layout->version));
  } catch (const Failure& failure) {
    throw Failure(std::string("is a JVM whose layout gcsim does not know: ") + failure.what() +
                  ". Use OpenJDK 17, 21 or 25");
  }
}

JavaVMOption as_option(const char* text) { return {const_cast<char*>(text), nullptr}; }

// Returns the options to start the JVM with.
std::vector<JavaVMOption> attach(std::span<const JavaVMOption> own) {
  std::vector<JavaVMOption> options(own.begin(), own.end());
  std::vector<std::string> given;
  Bytes text;
  for (const JavaVMOption& option : own) {
    text += Bytes{given.emplace_back(option.optionString).size()};
  }
  program_names = names_of_program(given);
  // Scripts run `java -version` before the program.
  if (program_names.empty() || !guest->is_wanted(program_names)) return options;
  const auto [layout, heap_layout] = layouts();
  // The JVM is given pointers into these, so they are never freed.
  const auto& added = *new std::vector(added_options(guest->session(), given, layout->version));
  if (!guest->claim()) return options;
  guest->channel().farewell.options.assign(flags_to_overrule(given));
  brief_agent({*guest, *layout, heap_layout, added, users_collector(given),
               asks_for_deduplication(given), text});
  options.insert(options.begin(), as_option(agent_option));
  for (const std::string& option : added) options.push_back(as_option(option.c_str()));
  return options;
}

jint create_jvm(JavaVM** vm, void** jni, JavaVMInitArgs* arguments) {
  std::vector<JavaVMOption> options;
  try {
    options = attach(std::span(arguments->options, arguments->nOptions));
  } catch (const std::exception& failure) {
    refuse(failure.what());
    return original<&create_jvm>(vm, jni, arguments);
  }
  JavaVMInitArgs extended = *arguments;
  extended.options = options.data();
  extended.nOptions = static_cast<jint>(options.size());
  const jint status = original<&create_jvm>(vm, jni, &extended);
  const bool attached = extended.nOptions > arguments->nOptions;
  if (status != JNI_OK && attached) guest->give_up("the JVM did not start");
  return status;
}

// The launcher will load the same file. Its symbols stay local until then, in case it does not.
void* load_libjvm(void* launcher) {
  Dl_info info{};
  if (dladdr(launcher, &info) == 0) return nullptr;
  const std::string libjli = info.dli_fname;
  const std::string path = libjli.substr(0, libjli.rfind('/') + 1) + "server/libjvm.so";
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

void intercept_jvm(void* launcher, char** arguments) {
  std::optional<Guest> joined = Guest::join(arguments);
  if (!joined || guest != nullptr) return;
  guest = new Guest(std::move(*joined));
  libjvm = load_libjvm(launcher);
  void* create = libjvm == nullptr ? nullptr : dlsym(libjvm, "JNI_CreateJavaVM");
  void* moved = create == nullptr ? nullptr : redirect(create, reinterpret_cast<void*>(create_jvm));
  if (moved == nullptr) return refuse("has no server JVM that gcsim can attach to. Use OpenJDK");
  original<& create_jvm> = reinterpret_cast<decltype(&create_jvm)>(moved);
}

void* real_launcher() {
  if (void* next = dlsym(RTLD_NEXT, "JLI_Launch")) return next;
  // The caller was loaded with dlopen, and its libraries are not in the global scope.
  return dlsym(dlopen("libjli.so", RTLD_LAZY | RTLD_NOLOAD), "JLI_Launch");
}

}  // namespace
}  // namespace gcsim::record::hotspot

extern "C" JNIEXPORT int JLI_Launch(int count, char** arguments, int tool_count,
                                    const char** tool_arguments, int class_path_count,
                                    const char** class_path, const char* full_version,
                                    const char* dot_version, const char* program_name,
                                    const char* launcher_name, jboolean has_tool_arguments,
                                    jboolean expands_wildcards, jboolean windowed, jint policy) {
  void* launcher = gcsim::record::hotspot::real_launcher();
  gcsim::record::hotspot::intercept_jvm(launcher, arguments);
  return reinterpret_cast<decltype(&JLI_Launch)>(launcher)(
      count, arguments, tool_count, tool_arguments, class_path_count, class_path, full_version,
      dot_version, program_name, launcher_name, has_tool_arguments, expands_wildcards, windowed,
      policy);
}
