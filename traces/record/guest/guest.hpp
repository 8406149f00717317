// A watched process's end of the shared memory.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "traces/record/shared/messages.hpp"
#include "traces/record/shared/shared_memory.hpp"

namespace gcsim::record {

// Ends the recording, and never the program: every way in from the runtime catches it.
using Failure = std::runtime_error;

// For a setting that the user asked for and the runtime does not follow.
Failure no_effect(const PinnedSetting& pin, const std::string& cause);
// With the suffix k, M or G where that is exact.
std::string setting_text(std::uint64_t value);

// Set by whatever is watching. It gets the name of a phase that begins, or null at an end.
inline void (*on_phase_mark)(const char* name) = nullptr;

class Guest {
 public:
  // Empty unless gcsim started this process.
  static std::optional<Guest> join(char** arguments);
  // By its executable, or by the names of the program that this runs.
  [[nodiscard]] bool is_wanted(std::span<const std::string> programs = {}) const;

  // Tells the user why this process cannot be watched, if no other is.
  void refuse(std::string_view advice);
  // And not something that the command started.
  [[nodiscard]] bool is_the_command() const;
  // Takes a channel of its own, if one is left.
  bool claim();
  // Takes a channel for the child that is about to be forked, if one is left.
  std::optional<std::uint32_t> claim_for_fork();
  // In that child. Its channel takes the place of its parent's, so references to it still hold.
  bool follow_fork();
  void note_exit(int status) const;

  [[nodiscard]] const Session& session() const { return *session_; }
  [[nodiscard]] Channel& channel() const { return *channel_; }

  void greet(std::string runtime, std::vector<Event> settings);
  template <class Record>
  void send(Message message, Record& record) {
    transfer_all(*this, message, record);
    channel_->written.store(written_, std::memory_order_release);
  }
  // For small records that are not worth waiting for. Returns whether there was room.
  template <class Record>
  bool offer(Message message, Record& record) {
    if (written_ - released_ > release_step) release_ring();
    if (room_ < small_record) room_ = free_room();
    if (room_ < small_record) return false;
    send(message, record);
    return true;
  }

  // The answer comes once gcsim has worked through all that was sent.
  void ask();
  PlainHeap await_answer();

  // Of the window, if there is one. `reach_window` says whether to open it now.
  [[nodiscard]] bool window_is_due() const { return wall_time() >= session_->window.opens; }
  [[nodiscard]] bool window_is_over() const { return channel_->window.is_over(session_->window); }
  bool reach_window();
  // Once the heap has been sent. The program had allocated so much before.
  void open_window(Bytes allocated);
  void close_window();

  void give_up(std::string_view cause);

  void bytes(const void* data, std::size_t size);

 private:
  static constexpr std::size_t small_record = 1024;
  static constexpr std::size_t release_step = 1 << 14;

  void open_channel(std::uint32_t index);
  [[nodiscard]] std::uint64_t free_room() const;
  void check_host() const;
  void wait_for_room();
  void release_ring();

  std::string path_;
  std::string name_;
  std::string command_;
  Session* session_ = nullptr;
  Channel* channel_ = nullptr;
  std::uint32_t fork_index_ = 0;
  std::uint64_t written_ = 0;
  std::uint64_t released_ = 0;
  std::uint64_t room_ = 0;
};

}  // namespace gcsim::record
