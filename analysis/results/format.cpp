#include "analysis/results/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace gcsim {
namespace {

std::string three_digits(double value, std::string_view unit) {
  const double size = std::abs(value);
  return fmt::format("{:.{}f} {}", value, size < 9.995 ? 2 : size < 99.95 ? 1 : 0, unit);
}

std::string quoted(const std::string& argument) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=@_%").find(c) != std::string_view::npos;
  };
  if (!argument.empty() && std::ranges::all_of(argument, plain)) return argument;
  std::string text = "'";
  for (const char c : argument) {
    if (c == '\'') {
      text += "'\\''";
    } else if (std::iscntrl(static_cast<unsigned char>(c)) != 0) {
      text += fmt::format("'$'\\x{:02x}''", static_cast<int>(c));
    } else {
      text += c;
    }
  }
  return text + '\'';
}

// UTF-8 continuation bytes take no room.
std::size_t width(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

}  // namespace

std::string format_count(double count) {
  return fmt::format("{}",
                     fmt::group_digits(static_cast<std::uint64_t>(std::round(std::abs(count)))));
}

std::string format_large(double count) {
  for (const auto& [unit, name] :
       {std::pair{1e12, "trillion"}, {1e9, "billion"}, {1e6, "million"}}) {
    if (count >= 0.9995 * unit) return fmt::format("{:.3g} {}", count / unit, name);
  }
  return format_count(count);
}

std::string format_bytes(double bytes) {
  if (bytes < 1024) return fmt::format("{:.0f} B", bytes);
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (bytes /= 1024; bytes >= 1024 && unit + 1 < units.size(); bytes /= 1024) ++unit;
  return three_digits(bytes, units[unit]);
}

std::string format_seconds(double seconds) {
  if (seconds == 0) return "0 s";
  if (std::abs(seconds) >= 1) return three_digits(seconds, "s");
  return std::abs(seconds) >= 1e-3 ? three_digits(seconds * 1e3, "ms")
                                   : three_digits(seconds * 1e6, "µs");
}

std::string format_share(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string format_figure(Figure figure, Measure measure) {
  constexpr std::array formats{format_count, format_bytes, format_seconds, format_share};
  return figure ? formats.at(static_cast<std::size_t>(measure))(*figure) : "-";
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char c : text)
    shown += std::iscntrl(c) != 0 ? fmt::format("\\x{:02x}", c) : std::string(1, c);
  return shown;
}

std::string format_command(const std::vector<std::string>& command) {
  std::string text;
  for (const std::string& argument : command) text += (text.empty() ? "" : " ") + quoted(argument);
  return text;
}

std::string Table::text() const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), width(row[i]));
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width(row[i]), ' ');
      line += (alignment_[i] == 'l' ? row[i] + padding : padding + row[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace gcsim
