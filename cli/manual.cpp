#include "cli/manual.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

namespace gcsim::cli {
namespace {

// One line of text, which troff must not take for a request.
std::string troff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  return "\\&" + text;
}

std::string man_section(const Command& command) {
  std::string text = fmt::format(".SS gcsim {}\n{}.\n.PP\n.EX\n{}\n.EE\n", command.name,
                                 troff(command.help), troff(command.example));
  for (const Option& option : command.options) {
    if (option.help.empty()) continue;
    const bool takes_value =
        option.names.starts_with('-') && !std::holds_alternative<bool*>(option.value);
    text += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n",
                        troff(boost::replace_all_copy(option.names, ",", ", ")),
                        takes_value ? " \\fIvalue\\fR" : "", troff(option.help));
  }
  return text;
}

}  // namespace

std::string man_page(std::span<const Command> commands) {
  std::string sections;
  for (const Command& command : commands) sections += man_section(command);
  return fmt::format(R"(.TH GCSIM 1 "" "gcsim {}"
.SH NAME
gcsim \- simulate generational garbage collection
.SH SYNOPSIS
\fBgcsim\fR \fIcommand\fR [\fIoptions\fR]
.SH DESCRIPTION
{}
.SH COMMANDS
{}.SH EXIT STATUS
0 done, 1 bad input or failure, 2 bad usage, 3 a requested threshold missed.
.SH SEE ALSO
The manual, in share/doc/gcsim under the installation's prefix.
)",
                     GCSIM_VERSION, purpose, sections);
}

std::string bash_completion(std::span<const Command> commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    std::string flags = "--help";
    for (const Option& option : command.options) {
      if (option.names.starts_with('-'))
        flags += ' ' + boost::replace_all_copy(option.names, ",", " ");
    }
    names += command.name + ' ';
    cases += fmt::format("      {}) words='{}' ;;\n", command.name, flags);
  }
  return fmt::format(R"sh(_gcsim() {{
  local words= current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  if ((COMP_CWORD == 1)); then
    words='{}--help --version'
  elif [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " == *' -- '* ]]; then
    words=
  elif [[ $previous == --model || $previous == --match ]]; then
    words='{}'
  elif [[ $current == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _gcsim gcsim
)sh",
                     names, fmt::join(gcsim::commands::models().models, " "), cases);
}

}  // namespace gcsim::cli
