// The one way from a runtime into gcsim's code. Whatever fails there ends the watching, and the
// program runs on.
#pragma once

#include <atomic>
#include <cerrno>
#include <functional>

#include "traces/record/guest/guest.hpp"

namespace gcsim::record {

template <class Part>
struct Guarded {
  Guest* guest = nullptr;
  // Null before the runtime starts, after a failure, and in a fork that is not followed. It is
  // never freed while another thread may hold it.
  std::atomic<Part*> part = nullptr;

  template <class Make>
  void start(Make make) {
    attempt([&] { part = make(); });
  }

  template <class Action>
  void operator()(Action action) {
    if (Part* it = part) attempt([&] { std::invoke(action, *it); });
  }

  template <class Action>
  void keeping_errno(Action action) {
    const int saved = errno;
    (*this)(action);
    errno = saved;
  }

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
