// Prints what the library says of a trace: warnings replay|sweep TRACE
#include <gcsim/gcsim.hpp>
#include <iostream>

int main(int /*count*/, char** arguments) try {
  const auto warnings =
      arguments[1] == std::string("replay")
          ? gcsim::replay_trace(arguments[2]).warnings
          : gcsim::sweep_trace(arguments[2], {"Xmn=2m,4m"}, {.model = "hotspot-serial"}).warnings;
  for (const std::string& it : warnings) std::cout << it << '\n';
} catch (const std::exception& error) {
  std::cout << "error: " << error.what() << '\n';
}
