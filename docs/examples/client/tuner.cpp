// Finds the least memory that a command runs in: tuner COMMAND...
#include <gcsim/commands.hpp>
#include <iostream>

int main(int count, char** arguments) try {
  const gcsim::commands::Advice advice =
      gcsim::commands::tune({.program = {.command = {arguments + 1, arguments + count}},
                             .limits = {.minimize = "memory"},
                             .runs = 5},
                            {.say = [](std::string_view news) { std::cerr << news << '\n'; }});
  for (const gcsim::Warning& it : advice.warnings) std::cerr << it.code << ": " << it.text << '\n';
  std::cout << advice.environment << advice.flags << advice.source << '\n';
  return advice.status;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
