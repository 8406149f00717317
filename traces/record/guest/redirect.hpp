// Diverts calls to a function of the executable. Its own callers reach it directly, so
// interposing the symbol would not do: the function's first instructions have to change.
#pragma once

#include <dlfcn.h>

#include <string>
#include <vector>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record {

// Redirects that are ready, and cost nothing while they are off.
class Switchboard {
 public:
  struct Patch {
    std::uint8_t* at;
    std::vector<std::uint8_t> on, off;
  };

  void add(Patch patch) { patches_.push_back(std::move(patch)); }
  // Returns whether it could. No other thread may be entering the functions.
  [[nodiscard]] bool turn(bool on) const;

 private:
  std::vector<Patch> patches_;
};

// Returns a function that does what `function` did, or null if it was left alone because it
// cannot be changed safely. No other thread may be running it. With a switchboard, the redirect
// waits there.
void* redirect(void* function, void* replacement, Switchboard* board = nullptr);

// What a wrapper calls to run the function that it stands in for.
template <auto Wrapper>
inline decltype(Wrapper) original = nullptr;

// Of an executable that does not export them.
struct UnexportedSymbols {
  virtual ~UnexportedSymbols() = default;
  [[nodiscard]] virtual void* find(std::string_view name) const = 0;
  [[nodiscard]] virtual std::size_t size_of(const void* function) const = 0;
};
inline const UnexportedSymbols* unexported_symbols = nullptr;

inline void* find_symbol(const char* name) {
  void* exported = dlsym(RTLD_DEFAULT, name);
  return exported != nullptr || unexported_symbols == nullptr ? exported
                                                              : unexported_symbols->find(name);
}

inline void* require_symbol(const char* name) {
  void* symbol = find_symbol(name);
  if (symbol == nullptr) throw Failure(std::string("the runtime does not export ") + name);
  return symbol;
}

// A symbol of the executable, as a pointer of whatever type it initialises.
struct Symbol {
  const char* name;
  bool required = true;

  template <class Target>
  operator Target*() const {
    return reinterpret_cast<Target*>(required ? require_symbol(name) : find_symbol(name));
  }
};

template <auto Wrapper>
void wrap(const char* name, Switchboard* board = nullptr) {
  void* moved = redirect(require_symbol(name), reinterpret_cast<void*>(Wrapper), board);
  if (moved == nullptr) throw Failure(std::string("cannot intercept ") + name);
  original<Wrapper> = reinterpret_cast<decltype(Wrapper)>(moved);
}

template <auto Wrapper>
void wrap_if_present(const char* name, Switchboard* board = nullptr) {
  if (find_symbol(name) != nullptr) wrap<Wrapper>(name, board);
}

}  // namespace gcsim::record
