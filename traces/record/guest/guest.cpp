#include "traces/record/guest/guest.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "traces/record/guest/hidden_environment.hpp"
#include "traces/record/guest/stopwatch.hpp"

namespace gcsim::record {
namespace {

// The descriptor is closed at once, so that the program's own are numbered as ever.
template <class Part>
Part* map(const std::string& path, std::size_t offset) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  void* part = mmap(nullptr, sizeof(Part), PROT_READ | PROT_WRITE, MAP_SHARED, file,
                    static_cast<off_t>(offset));
  close(file);
  return part == MAP_FAILED ? nullptr : static_cast<Part*>(part);
}

std::string base_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string executable_path() {
  std::string path(PATH_MAX, '\0');
  path.resize(std::max<ssize_t>(0, readlink("/proc/self/exe", path.data(), path.size())));
  return path;
}

// A forked child runs this too.
void note_exit_status(int status, void* shared) {
  Channel& channel = *static_cast<Channel*>(shared);
  if (channel.process != getpid()) return;
  channel.exit_status = status & 0xff;
  channel.cpu_time = process_cpu_time();
  channel.exited = wall_time();
  channel.has_exit_status = true;
}

}  // namespace

Failure no_effect(const PinnedSetting& pin, const std::string& cause) {
  return Failure(std::string(pin.name.view()) + '=' + setting_text(pin.value) +
                 " did not take effect: " + cause);
}

std::string setting_text(std::uint64_t value) {
  const int power = value == 0 ? 0 : std::min(3, std::countr_zero(value) / 10);
  return std::to_string(value >> (10 * power)) + std::array{"", "k", "M", "G"}[power];
}

std::optional<Guest> Guest::join(char** arguments) {
  const char* path = session_path();
  if (path == nullptr || arguments == nullptr || arguments[0] == nullptr) return {};
  Guest guest;
  guest.path_ = path;
  guest.session_ = map<Session>(guest.path_, 0);
  if (guest.session_ == nullptr) return {};

  guest.name_ = base_name(arguments[0]);
  for (; *arguments != nullptr; ++arguments) guest.command_.append(*arguments).push_back('\0');
  return guest;
}

bool Guest::is_wanted(std::span<const std::string> programs) const {
  const std::string_view names = session_->names.view();
  if (names.empty()) return true;
  std::vector<std::string> own{name_, base_name(executable_path())};
  own.insert(own.end(), programs.begin(), programs.end());
  bool is_listed = false;
  for (const std::string& name : own) {
    if (const std::size_t place = names.find('/' + name + '/'); place != std::string_view::npos)
      is_listed = session_->is_matched[place] = true;
  }
  return is_listed;
}

void Guest::refuse(std::string_view advice) {
  if (!session_->refused.exchange(true))
    session_->refusal.assign(name_ + ' ' + std::string(advice));
}

bool Guest::is_the_command() const {
  while (session_->command == 0 && session_->host.held(std::chrono::milliseconds(1))) {
  }
  return session_->command == getpid();
}

bool Guest::claim() {
  hide_environment();
  const std::uint32_t index = session_->claims++;
  if (index < session_->channels) channel_ = map<Channel>(path_, channel_offset(index));
  if (channel_ == nullptr) return false;
  channel_->program = session_->programs++;
  channel_->executable.assign(base_name(executable_path()));
  on_exit(note_exit_status, channel_);
  open_channel(index);
  return true;
}

std::optional<std::uint32_t> Guest::claim_for_fork() {
  if (channel_->abandoned || channel_->farewell.reason != Farewell::Reason::none ||
      channel_->process != getpid() || !session_->host.held())
    return {};
  fork_index_ = session_->claims++;
  if (fork_index_ >= session_->channels) return {};
  channel_->needs_reader = true;
  return fork_index_;
}

bool Guest::follow_fork() {
  auto* own = map<Channel>(path_, channel_offset(fork_index_));
  if (own == nullptr) return false;
  const Channel& parent = *channel_;
  own->is_fork = true;
  own->parent = parent.index;
  own->executable = parent.executable;
  own->dialogue.wanted = parent.dialogue.wanted;
  own->window.reached = parent.window.reached.load();
  own->window.opened = parent.window.opened.load();
  own->window.peak_before = parent.window.peak_before;
  own->farewell.inherit(parent.farewell);
  if (mremap(own, sizeof *own, sizeof *own, MREMAP_MAYMOVE | MREMAP_FIXED, channel_) ==
      MAP_FAILED) {
    munmap(own, sizeof *own);
    return false;
  }
  written_ = released_ = room_ = 0;
  restart_stopwatches();
  open_channel(fork_index_);
  return true;
}

void Guest::open_channel(std::uint32_t index) {
  channel_->guest.hold();
  channel_->index = index;
  channel_->process = getpid();
  channel_->started = wall_time();
  channel_->dialogue.asked.install();
  channel_->dialogue.answered.install();
  channel_->open = true;
  session_->arrival.ring();
}

void Guest::note_exit(int status) const { note_exit_status(status, channel_); }

void Guest::greet(std::string runtime, std::vector<Event> settings) {
  Greeting greeting{std::move(runtime), command_, std::move(settings)};
  transfer(*this, greeting);
  channel_->written.store(written_, std::memory_order_release);
}

void Guest::ask() {
  Message question = Message::question;
  transfer(*this, question);
  channel_->written.store(written_, std::memory_order_release);
  channel_->needs_reader = true;
  channel_->dialogue.asked.ring();
}

PlainHeap Guest::await_answer() {
  while (!channel_->dialogue.answered.wait(std::chrono::milliseconds(50))) check_host();
  return channel_->dialogue.answer;
}

void Guest::check_host() const {
  if (channel_->abandoned || !session_->host.held()) throw Failure("gcsim stopped reading");
}

bool Guest::reach_window() {
  if (channel_->abandoned || !session_->host.held() || window_is_over()) return false;
  channel_->window.peak_before = status_size(getpid(), "VmHWM");
  channel_->window.reached = wall_time();
  return true;
}

void Guest::open_window(Bytes allocated) {
  Event opening{EventKind::window, {}, allocated.count};
  send(Message::event, opening);
  channel_->window.opened = wall_time();
}

void Guest::close_window() {
  channel_->window.closed = wall_time();
  channel_->farewell.reason = Farewell::Reason::window;
}

void Guest::give_up(std::string_view cause) {
  channel_->farewell.failure.assign(cause);
  channel_->farewell.reason = Farewell::Reason::failure;
}

void Guest::bytes(const void* data, std::size_t size) {
  const char* from = static_cast<const char*>(data);
  while (size > 0) {
    if (room_ == 0) wait_for_room();
    const std::size_t at = written_ % Channel::ring_size;
    const std::size_t part = std::min({size, room_, Channel::ring_size - at});
    std::memcpy(&channel_->ring[at], from, part);
    from += part;
    size -= part;
    room_ -= part;
    written_ += part;
  }
}

std::uint64_t Guest::free_room() const {
  return Channel::ring_size - (written_ - channel_->consumed.load(std::memory_order_acquire));
}

// What was written stays in the shared file, and no longer adds to this process's peak memory.
void Guest::release_ring() {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  const auto start = reinterpret_cast<std::uintptr_t>(channel_->ring.data());
  madvise(reinterpret_cast<void*>((start + page - 1) / page * page), Channel::ring_size - page,
          MADV_DONTNEED);
  released_ = written_;
}

void Guest::wait_for_room() {
  channel_->written.store(written_, std::memory_order_release);
  for (;;) {
    room_ = free_room();
    if (room_ > 0) return;
    check_host();
    usleep(100);
  }
}

}  // namespace gcsim::record

// The library's one export, which gcsim/phase.h looks up.
extern "C" [[gnu::visibility("default")]] void gcsim_mark_phase(const char* name) {
  if (gcsim::record::on_phase_mark != nullptr) gcsim::record::on_phase_mark(name);
}
