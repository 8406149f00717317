// Results go to stdout. Everything else goes to stderr.
#pragma once

#include "gcsim/commands.hpp"

namespace gcsim::cli {

// Throws if stdout cannot take it.
void print(std::string_view text);
// One line, whatever the message holds.
void say(std::string_view message) noexcept;

// It draws a bar on a terminal.
commands::Listener listener();

// `beside_program` leaves stdout to the user's program.
enum class Form : std::uint8_t { text, json, beside_program };
// Returns the exit status, or ends this process as the user's program ended.
int deliver(const commands::Reply& reply, Form form);

}  // namespace gcsim::cli
