#include "analysis/readers/demangle.hpp"

#include <algorithm>

namespace gcsim::mangling {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view operator_characters = "!$%&*+-./:<=>?@^|~#";

bool among(std::string_view set, char c) { return set.find(c) != std::string_view::npos; }
bool is_module(std::string_view name) { return !name.empty() && name[0] >= 'A' && name[0] <= 'Z'; }

bool in_symbol(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || among("0123456789_$.", c);
}

// The compiler appends "_123" to tell functions of the same name apart.
bool drop_stamp(std::string_view& name) {
  const std::size_t last = name.find_last_not_of(digits);
  if (last == std::string_view::npos || last + 1 == name.size() || name[last] != '_') return false;
  if (last == 0 || name.substr(0, last).ends_with('_')) return false;  // numbered data: Foo__12
  name = name.substr(0, last);
  return true;
}

bool drop_stamps(std::string_view& name) {
  if (!name.ends_with("_code")) return drop_stamp(name);
  // Flambda 2 appends a second stamp and "_code".
  std::string_view shorter = name.substr(0, name.size() - 5);
  if (!drop_stamp(shorter)) return false;
  drop_stamp(shorter);
  name = shorter;
  return true;
}

// The byte that "$5e" stands for, or 0. Only in lower case: "$Fa" starts a module's name.
unsigned escaped_byte(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  if (text.size() < 3 || text[0] != '$' || !among(hex, text[1]) || !among(hex, text[2])) return 0;
  return static_cast<unsigned>(16 * hex.find(text[1]) + hex.find(text[2]));
}

// Where "$" separates modules, "$ad" may start "add". So a byte beyond ASCII counts only when it
// is part of a character, or when no separator can come here.
bool take_escape(std::string_view& text, std::string& name) {
  const bool doubled = text.starts_with("$$");
  const std::string_view escape = text.substr(doubled ? 1 : 0);
  const unsigned byte = escaped_byte(escape);
  if (byte <= ' ' || byte == 0x7f) return false;
  if (byte >= 0x80 && !doubled && is_module(name) && escaped_byte(escape.substr(3)) < 0x80 &&
      static_cast<unsigned char>(name.back()) < 0x80) {
    return false;
  }
  name += static_cast<char>(byte);
  text = escape.substr(3);
  return true;
}

// "__" until OCaml 5.0, and then "." or "$". A value's own name may hold "__" too.
std::size_t separator_size(std::string_view text, std::string_view name) {
  if (name.empty()) return 0;
  if (text.size() > 2 && text.starts_with("__")) {
    return is_module(name) || is_module(text.substr(2)) ? 2 : 0;
  }
  if (!is_module(name) || text.size() < 2) return 0;
  return text[0] == '.' || text[0] == '$' ? 1 : 0;
}

bool is_operator(std::string_view name) {
  if (name.starts_with("let") || name.starts_with("and")) name.remove_prefix(3);
  return !name.empty() && among(operator_characters, name.front());
}

std::string source_path(std::string_view text) {
  std::string path, name;
  while (!text.empty()) {
    // Only a prime or a letter can go on a module's name: in Foo$$5e, the first "$" separates.
    const unsigned byte = text.starts_with("$$") ? escaped_byte(text.substr(1)) : 0;
    const bool starts_operator = is_module(name) && byte < 0x80 && byte != 0 && byte != '\'';
    if (!starts_operator && take_escape(text, name)) continue;
    if (const std::size_t size = separator_size(text, name)) {
      path += name + '.';
      name.clear();
      text.remove_prefix(size);
    } else {
      name += text.front();
      text.remove_prefix(1);
    }
  }
  return path + (is_operator(name) ? "( " + name + " )" : name);
}

// perf leaves an operator bare, as in Stdlib.^_139.
std::size_t symbol_size(std::string_view text) {
  const auto end_of_word = [&](std::size_t from) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text.substr(from), in_symbol) -
                                    text.begin());
  };
  const std::size_t size = end_of_word(0);
  if (size == 0 || text[size - 1] != '.') return size;
  const std::size_t stamp = text.find_first_not_of(operator_characters, size);
  if (stamp != std::string_view::npos && text[stamp] == '_') return end_of_word(stamp);
  return text.substr(0, size).find_last_not_of('.') + 1;  // the end of a sentence
}

}  // namespace
}  // namespace gcsim::mangling

namespace gcsim {

std::string demangle(std::string_view symbol) {
  using namespace mangling;
  std::string_view name = symbol.substr(symbol.starts_with("_caml") ? 1 : 0);  // as on macOS
  const bool prefixed = name.starts_with("caml");
  if (prefixed) name.remove_prefix(4);
  if (!is_module(name)) return std::string(symbol);
  const auto has_separator = [](std::string_view text) {
    return text.find("__") != std::string_view::npos ||
           text.find_first_of(".$") != std::string_view::npos;
  };
  const bool qualified = has_separator(name);
  const bool stamped = qualified && drop_stamps(name);
  // OCaml 3.06 and perf have no prefix, so the rest must be unmistakable.
  const bool is_marker =
      name.ends_with("__entry") || name.ends_with("__code_begin") || name.ends_with("__code_end");
  return prefixed || stamped || is_marker ? source_path(name) : std::string(symbol);
}

std::string demangle_text(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const bool starts_symbol = mangling::in_symbol(text.front()) && !mangling::among(".$", text[0]);
    const std::size_t size = starts_symbol ? mangling::symbol_size(text) : 1;
    out += demangle(text.substr(0, size));
    text.remove_prefix(size);
  }
  return out;
}

}  // namespace gcsim
