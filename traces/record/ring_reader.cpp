#include "traces/record/ring_reader.hpp"

#include <cstring>
#include <sstream>

#include "traces/error.hpp"
#include "traces/record/signal_relay.hpp"

namespace gcsim::record {

TraceHeader RingReader::greeting(Arguments arguments) {
  Greeting greeting;
  try {
    transfer(*this, greeting);
  } catch (const EndOfChannel&) {
    throw Error("the runtime could not be watched: {}", interruption(channel_.farewell));
  }
  TraceHeader header{greeting.runtime};
  std::istringstream words(greeting.command);
  for (std::string word; std::getline(words, word, '\0');) header.command.push_back(word);
  screen_command(header.command, header.arguments_digest, arguments);
  for (const Event& setting : greeting.settings) header.settings[setting.name] = setting.amount;
  return header;
}

void RingReader::bytes(void* data, std::size_t size) {
  char* to = static_cast<char*>(data);
  while (size > 0) {
    if (consumed_ == written_) wait_for_more();
    const std::size_t at = consumed_ % Channel::ring_size;
    const std::size_t part = std::min({size, written_ - consumed_, Channel::ring_size - at});
    std::memcpy(to, &channel_.ring[at], part);
    to += part;
    size -= part;
    consumed_ += part;
  }
  channel_.consumed.store(consumed_, std::memory_order_release);
}

bool RingReader::doze() {
  if (!channel_.dialogue.wanted) return channel_.guest.held(nap_);
  return channel_.dialogue.asked.wait(nap_) || channel_.guest.held();
}

void RingReader::wait_for_more() {
  channel_.consumed.store(consumed_, std::memory_order_release);
  for (;;) {
    const bool idle = channel_.written.load(std::memory_order_acquire) == consumed_;
    const bool over =
        idle && (channel_.farewell.reason != Farewell::Reason::none || is_overdue_() || !doze());
    written_ = channel_.written.load(std::memory_order_acquire);
    if (written_ != consumed_) return;
    if (over) throw EndOfChannel{};
  }
}

std::string interruption(const Farewell& farewell, RunEnd end) {
  if (farewell.reason == Farewell::Reason::failure) return std::string(farewell.failure.view());
  return end.text();
}

void fail_for_empty_window(const Channel& channel, RunEnd end) {
  const Farewell& farewell = channel.farewell;
  if (farewell.reason == Farewell::Reason::failure) throw Error("{}", farewell.failure.view());
  if (end.status != 0) throw EmptyWindow("{} before it had worked in the window", end.text());
  if (stop_request() != 0) throw EmptyWindow("gcsim was stopped before the window had any work");
  if (end.cause != RunEnd::window)
    throw EmptyWindow(
        "the program ended before it had worked in the window. Give a shorter --after");
  throw EmptyWindow(
      "the program hardly allocated in the window. Put it under load, or give a longer --for");
}

}  // namespace gcsim::record
