#include "runtimes/ocaml/guest/hooks/self_tuning.hpp"

#include <cctype>
#include <cstdlib>

#include "runtimes/ocaml/guest/vm/values.hpp"
#include "traces/record/guest/redirect.hpp"

namespace gcsim::record::ocaml {
namespace {

constexpr const char* parameters = "OCAMLRUNPARAM";
int own_reads = 0;  // of that variable, by the program itself

template <int Copy>
Value get_variable(Value name) {
  own_reads += std::string_view(reinterpret_cast<const char*>(name)) == parameters;
  return original<&get_variable<Copy>>(name);
}

// Such as "b", "l=2M" or "Xsmall_heap_limit=0x100". Anything else means nothing to the runtime,
// and may be a secret.
bool is_option(std::string_view item) {
  const std::size_t equals = std::min(item.find('='), item.size());
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c == '_'; };
  return equals > 0 && (equals <= 3 || item.starts_with('X')) &&
         std::ranges::all_of(item.substr(0, equals), is_letter) &&
         item.find_first_not_of("0123456789abcdefABCDEFxkMG", equals + 1) == std::string_view::npos;
}

std::string user_options() {
  const char* value = std::getenv(parameters);
  if (value == nullptr) value = std::getenv("CAMLRUNPARAM");
  std::string kept;
  for (std::string_view rest = value == nullptr ? "" : value; !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find(','));
    if (is_option(item)) kept.append(kept.empty() ? "" : ",").append(item);
    rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  }
  return kept;
}

}  // namespace

void watch_self_tuning(Farewell& farewell) {
  farewell.options.assign(user_options());
  // Hashtbl reads it once, to see whether to randomise.
  if (find_symbol("camlStdlib__Hashtbl") != nullptr) own_reads = -1;
  wrap_if_present<&get_variable<0>>("caml_sys_getenv");
  wrap_if_present<&get_variable<1>>("caml_sys_getenv_opt");
}

void note_gc_set(Farewell& farewell) {
  if (farewell.self_tuning == SelfTuning::always) return;
  farewell.self_tuning = own_reads > 0 && std::getenv(parameters) == nullptr
                             ? SelfTuning::unless_environment_does
                             : SelfTuning::always;
}

}  // namespace gcsim::record::ocaml
