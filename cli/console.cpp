#include "cli/console.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

namespace gcsim::cli {
namespace {

bool bar_is_drawn = false;

void wipe_bar() {
  if (std::exchange(bar_is_drawn, false)) std::fputs("\r\033[K", stderr);
}

void draw_bar(std::string_view task, double done) {
  constexpr int width = 30;
  static std::chrono::steady_clock::time_point drawn;
  const auto now = std::chrono::steady_clock::now();
  if (done >= 1) return wipe_bar();
  if (now - drawn < std::chrono::milliseconds(100)) return;
  drawn = now;
  bar_is_drawn = true;
  const std::string bar(static_cast<std::size_t>(std::max(done, 0.0) * width), '#');
  std::fprintf(stderr, "\r%s [%-*s] %3.0f%%\033[K", std::string(task).c_str(), width, bar.c_str(),
               100 * done);
}

[[noreturn]] void exit_like(int wait_status) {
  if (!WIFSIGNALED(wait_status)) std::exit(WEXITSTATUS(wait_status));
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);  // the command's own core must not be overwritten
  std::signal(WTERMSIG(wait_status), SIG_DFL);
  std::raise(WTERMSIG(wait_status));
  std::exit(128 + WTERMSIG(wait_status));
}

}  // namespace

void print(std::string_view text) {
  wipe_bar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::runtime_error(std::string("cannot write to standard output: ") +
                             std::strerror(errno));
}

void say(std::string_view message) noexcept {
  wipe_bar();
  std::string line = "gcsim: " + std::string(message);
  std::ranges::replace_if(
      line, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  std::fprintf(stderr, "%s\n", line.c_str());
}

commands::Listener listener() {
  return {say, isatty(STDERR_FILENO) != 0 ? draw_bar : nullptr,
          [](const commands::Reply& part) { deliver(part, Form::beside_program); }};
}

int deliver(const commands::Reply& reply, Form form) {
  if (form == Form::beside_program) {
    std::fputs(reply.text().c_str(), stderr);
  } else {
    print(form == Form::json ? reply.json() : reply.text());
  }
  for (const Warning& it : reply.warnings) say("warning: " + it.text);
  for (const std::string& error : reply.errors) say(error);
  if (reply.wait_status != 0) exit_like(reply.wait_status);
  return reply.status;
}

}  // namespace gcsim::cli
