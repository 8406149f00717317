// The one way from a runtime into gcsim's code. Whatever fails there ends the watching, and the
// program runs on.
#pragma once

#include <cerrno>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record {

template <class Part>
struct Guarded {
  Guest* guest = nullptr;
  Part* part = nullptr;  // null before the runtime starts, after a failure, and in a forked child

  template <class Make>
  void start(Make make) {
    attempt([&] { part = make(); });
  }

  template <class Action>
  void operator()(Action action) {
    if (part != nullptr) attempt([&] { action(*part); });
  }

  template <class Action>
  void keeping_errno(Action action) {
    const int saved = errno;
    (*this)(action);
    errno = saved;
  }

 private:
  template <class Action>
  void attempt(Action action) {
    try {
      action();
    } catch (const std::exception& failure) {
      part = nullptr;
      guest->give_up(failure.what());
    }
  }
};

}  // namespace gcsim::record
