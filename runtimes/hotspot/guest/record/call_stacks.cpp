#include "runtimes/hotspot/guest/record/call_stacks.hpp"

#include <algorithm>
#include <array>

namespace gcsim::record::hotspot {
namespace {

// A place is a method's id above an index into its bytecode, which has at most 64 KiB.
constexpr int index_bits = 16;
constexpr SampleLog::Place index_mask = (1 << index_bits) - 1;

// What JVMTI allocates for an answer.
template <class Element>
struct Lent {
  jvmtiEnv* jvmti;
  Element* data = nullptr;

  ~Lent() { jvmti->Deallocate(reinterpret_cast<unsigned char*>(data)); }
};

std::string text_of(const Lent<char>& text) { return text.data == nullptr ? "" : text.data; }

std::uint32_t line_at(jvmtiEnv* jvmti, jmethodID method, jlocation index) {
  Lent<jvmtiLineNumberEntry> table{jvmti};
  jint count = 0;
  if (jvmti->GetLineNumberTable(method, &count, &table.data) != JVMTI_ERROR_NONE) return 0;
  jvmtiLineNumberEntry nearest{-1, 0};
  for (const jvmtiLineNumberEntry& it : std::span(table.data, count)) {
    if (it.start_location <= index && it.start_location > nearest.start_location) nearest = it;
  }
  return nearest.line_number;
}

// The standard libraries, and well-known ones of concurrency and collections.
bool is_of_library(std::string_view name) {
  return std::ranges::any_of(std::array{"java.",
                                        "javax.",
                                        "jdk.",
                                        "sun.",
                                        "kotlin.",
                                        "scala.",
                                        "clojure.",
                                        "kotlinx.coroutines.",
                                        "com.google.common.",
                                        "org.apache.commons.collections",
                                        "org.eclipse.collections.",
                                        "it.unimi.dsi.fastutil.",
                                        "gnu.trove.",
                                        "io.vavr.",
                                        "org.jctools.",
                                        "com.github.benmanes.caffeine.",
                                        "io.netty.",
                                        "reactor.",
                                        "io.reactivex.",
                                        "akka.",
                                        "org.apache.pekko."},
                             [&](const char* start) { return name.starts_with(start); });
}

}  // namespace

std::vector<SampleLog::Place> call_stack(jvmtiEnv* jvmti, int most) {
  std::vector<jvmtiFrameInfo> frames(most);
  jint depth = 0;
  if (jvmti->GetStackTrace(nullptr, 0, most, frames.data(), &depth) != JVMTI_ERROR_NONE) return {};
  std::vector<SampleLog::Place> places;
  for (const auto [method, index] : std::span(frames).first(depth))
    places.push_back(reinterpret_cast<SampleLog::Place>(method) << index_bits |
                     (index & index_mask));
  return places;
}

std::pair<SampleLog::Place, SourceFrame> frame_of_type(jvmtiEnv* jvmti, jclass type) {
  Lent<char> signature{jvmti};
  jvmti->GetClassSignature(type, &signature.data, nullptr);
  const std::string spelt = text_of(signature);
  const std::size_t rank = std::min(spelt.find_first_not_of('['), spelt.size());
  constexpr std::array primitives{"boolean", "byte", "char",  "short",
                                  "int",     "long", "float", "double"};
  const std::size_t primitive = std::string_view("ZBCSIJFD").find(spelt[rank]);
  // What follows a hidden class's dot changes from run to run.
  std::string name =
      primitive < primitives.size()
          ? primitives[primitive]
          : spelt.substr(std::min(rank + 1, spelt.size()), spelt.find_first_of(".;") - rank - 1);
  std::ranges::replace(name, '/', '.');
  for (std::size_t i = 0; i < rank; ++i) name += "[]";
  return {std::hash<std::string>()(name) | SampleLog::Place{1} << 63,
          {std::string(SourceFrame::type_prefix) + name, "", 0, true}};
}

std::vector<SourceFrame> frames_at(jvmtiEnv* jvmti, SampleLog::Place place) {
  auto* method = reinterpret_cast<jmethodID>(place >> index_bits);
  jclass owner = nullptr;
  Lent<char> name{jvmti}, signature{jvmti}, file{jvmti};
  if (jvmti->GetMethodDeclaringClass(method, &owner) != JVMTI_ERROR_NONE) return {};
  jvmti->GetMethodName(method, &name.data, nullptr, nullptr);
  jvmti->GetClassSignature(owner, &signature.data, nullptr);
  jvmti->GetSourceFileName(owner, &file.data);
  // It is spelt Lpackage/Class; and only a hidden class has a dot.
  std::string function = text_of(signature);
  if (function.size() < 3 || function.find('.') != std::string::npos ||
      function.starts_with("Ljava/lang/invoke/"))
    return {};
  std::ranges::replace(function, '/', '.');
  function = function.substr(1, function.size() - 2) + '.' + text_of(name);
  return {{function, text_of(file),
           line_at(jvmti, method, static_cast<jlocation>(place & index_mask)),
           is_of_library(function)}};
}

}  // namespace gcsim::record::hotspot
