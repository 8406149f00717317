// OCaml's symbols as their source spells them: camlPervasives__$5e_136 is Pervasives.( ^ ).
#pragma once

#include <string>
#include <string_view>

namespace gcsim {

// What is not an OCaml symbol comes back unchanged.
std::string demangle(std::string_view symbol);
// Each symbol in it, leaving every other byte alone.
std::string demangle_text(std::string_view text);

}  // namespace gcsim
