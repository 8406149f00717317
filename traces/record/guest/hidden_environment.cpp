#include "traces/record/guest/hidden_environment.hpp"

#include <alloca.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "traces/record/guest/redirect.hpp"

// Exported, so that all of gcsim's libraries in a process use the first one's.
extern "C" {
struct GcsimHidden {
  std::array<char, 128> session;             // the whole entry
  std::array<char, 2 * PATH_MAX> libraries;  // with a colon after each
};
[[gnu::visibility("default")]] GcsimHidden gcsim_hidden;

// A program that was built with AddressSanitizer would refuse to start after a preloaded library.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks it up.
[[gnu::visibility("default")]] const char* __asan_default_options() {
  return "verify_asan_link_order=0";
}
}

namespace gcsim::record {
namespace {

constexpr std::string_view preload = "LD_PRELOAD=", shown_session = "GCSIM_SESSION=",
                           hidden_session = "GCSIM_HIDDEN_SESSION=";
static_assert(shown_session.starts_with(session_variable));

// It has loaded the libraries, wherever it lies, as under Nix.
const char* own_linker = "/lib64/" LD_SO;

// Not getenv and unsetenv: a shell has its own, which do not work before its main.
template <class Entry>
Entry* find_entry(Entry* entries, std::string_view start) {
  for (; entries != nullptr && *entries != nullptr; ++entries) {
    if (std::string_view(*entries).starts_with(start)) return entries;
  }
  return nullptr;
}

void remove_entry(char** entry) {
  while ((entry[0] = entry[1]) != nullptr) ++entry;
}

// Returns those that it took out of the list.
std::string take_own_libraries(std::string& list) {
  std::string taken;
  for (std::size_t name = 0; (name = list.find("libgcsim-")) != list.npos;) {
    const std::size_t start = list.find_last_of(": ", name) + 1;
    const std::size_t end = std::min(list.find(':', name), list.size());
    taken += list.substr(start, end - start) + ':';
    list.erase(start, end + 1 - start);
  }
  return taken;
}

// What follows may run in a child of vfork, and so must not allocate.

// Any other program would see the variables, or fail to load the libraries.
bool loads_libraries(const char* path, int scripts = 2) {
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (file < 0) return false;
  std::array<char, 1024> start{};
  struct stat status {};
  const bool is_read = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                       read(file, start.data(), start.size() - 1) > 0;
  const bool is_script = is_read && start[0] == '#' && start[1] == '!';
  ElfW(Ehdr) header{};
  std::memcpy(&header, start.data(), sizeof header);
  std::array<char, 256> linker{};
  for (std::size_t i = 0; i < header.e_phnum && std::memcmp(&header, ELFMAG, SELFMAG) == 0; ++i) {
    ElfW(Phdr) segment{};
    if (pread(file, &segment, sizeof segment,
              static_cast<off_t>(header.e_phoff + i * sizeof segment)) <= 0)
      break;
    if (segment.p_type != PT_INTERP) continue;
    std::ignore =
        pread(file, linker.data(), linker.size() - 1, static_cast<off_t>(segment.p_offset));
    break;
  }
  close(file);
  if (!is_script)
    return (status.st_mode & (S_ISUID | S_ISGID)) == 0 &&
           (std::strcmp(linker.data(), "/lib64/" LD_SO) == 0 ||
            std::strcmp(linker.data(), own_linker) == 0);
  char* interpreter = &start[2] + std::strspn(&start[2], " \t");
  interpreter[std::strcspn(interpreter, " \t\n")] = '\0';
  return scripts > 0 && loads_libraries(interpreter, scripts - 1);
}

// The program may have changed its user or its root since.
bool libraries_are_there() {
  const std::size_t size = std::strcspn(gcsim_hidden.libraries.data(), ":");
  auto* first = static_cast<char*>(alloca(size + 1));
  *static_cast<char*>(mempcpy(first, gcsim_hidden.libraries.data(), size)) = '\0';
  return access(first, R_OK) == 0;
}

int execute(const char* path, char* const* arguments, char* const* variables) {
  constexpr std::size_t most_stack = 16 << 10;
  std::size_t count = 0;
  while (variables != nullptr && variables[count] != nullptr) ++count;
  char* const* own = find_entry(variables, preload);
  const char* others = own == nullptr ? "" : *own + preload.size();
  const std::size_t list_size = (count + 3) * sizeof(char*);
  const std::size_t text_size =
      preload.size() + std::strlen(gcsim_hidden.libraries.data()) + std::strlen(others) + 1;
  if (list_size + text_size > most_stack || find_entry(variables, shown_session) != nullptr ||
      !loads_libraries(path) || !libraries_are_there())
    return original<&execute>(path, arguments, variables);
  auto* text = static_cast<char*>(alloca(text_size));
  char* end = stpcpy(stpcpy(stpcpy(text, preload.data()), gcsim_hidden.libraries.data()), others);
  if (own == nullptr) end[-1] = '\0';
  auto** list = static_cast<char**>(alloca(list_size));
  std::copy_n(variables, count, list);
  list[own == nullptr ? count++ : own - variables] = text;
  list[count] = gcsim_hidden.session.data();
  list[count + 1] = nullptr;
  return original<&execute>(path, arguments, list);
}

// With a priority, so that the linker does not merge it with a constructor that takes arguments.
[[gnu::constructor(101)]] void hide_as_parent_did() {
  if (find_entry(environ, hidden_session) == nullptr) return;
  const int saved = errno;
  hide_environment();
  errno = saved;
}

}  // namespace

const char* session_path() {
  const char* hidden = gcsim_hidden.session.data();
  return *hidden != '\0' ? hidden + hidden_session.size() : secure_getenv(session_variable);
}

void hide_environment() {
  char** session = find_entry(environ, hidden_session);
  if (session == nullptr) session = find_entry(environ, shown_session);
  if (session == nullptr) return;
  const auto keep = [](auto& place, const std::string& text) {
    if (text.size() < place.size()) text.copy(place.data(), text.size());
  };
  keep(gcsim_hidden.session, std::string(hidden_session) + (std::strchr(*session, '=') + 1));
  remove_entry(session);
  char** entry = find_entry(environ, preload);
  if (entry == nullptr) return;
  std::string list = *entry + preload.size();
  const bool was_set = list.ends_with(':');
  keep(gcsim_hidden.libraries, take_own_libraries(list));
  if (list.empty() && !was_set) {
    remove_entry(entry);
  } else if (char* rest = strdup((std::string(preload) + list).c_str())) {
    *entry = rest;
  }
  if (Dl_info linker; dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &linker) != 0)
    own_linker = linker.dli_fname;
  // Every other way to execute a program by its name ends there.
  void* function = dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "execve");
  if (function == nullptr) return;
  original<& execute> =
      reinterpret_cast<decltype(&execute)>(redirect(function, reinterpret_cast<void*>(execute)));
}

}  // namespace gcsim::record
