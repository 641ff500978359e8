#include <cstdio>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/subcommand.hpp"
#include "core/document.hpp"
#include "core/files.hpp"

// The man page and the shell's completion, written by the build from the options themselves.
namespace hadley::cli {
namespace {

using CommandVisit = std::function<void(const CLI::App&, const std::string& words)>;

std::vector<const CLI::App*> shown_commands(const CLI::App& command) {
  return command.get_subcommands([](const CLI::App* inner) { return !inner->get_group().empty(); });
}

void visit_commands(const CLI::App& command, const std::string& words, const CommandVisit& visit) {
  visit(command, words);
  for (const CLI::App* inner : shown_commands(command)) visit_commands(*inner, words + " " + inner->get_name(), visit);
}

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) escaped += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
  return escaped;
}

std::string man_page(const CLI::App& program) {
  std::string page = fmt::format(R"(.TH HADLEY 1 "" "Hadley {}"
.SH NAME
hadley \- a real-time lunar driving simulator
.SH SYNOPSIS
.B hadley
.I command
.RI [ options ]
.SH DESCRIPTION
.B hadley drive
opens the cockpit in a browser. The manual is in the folder share/doc/hadley of the installation.
.SH EXIT STATUS
0 if the work was done, whatever the rover's fate; 1 if it failed while running; 2 for bad usage or input.
.SH COMMANDS
)",
                                 HADLEY_VERSION);
  visit_commands(program, "hadley", [&](const CLI::App& command, const std::string& words) {
    if (&command == &program) return;
    page += fmt::format(".SS {}\n{}\n", roff(words), roff(command.get_description()));
    for (const CLI::Option* option : command.get_options()) {
      if (option == command.get_help_ptr() || option->get_group().empty()) continue;
      page += fmt::format(".TP\n.B {}\n{}\n", roff(option->get_name(true)), roff(option->get_description()));
    }
  });
  return page;
}

std::string bash_completion(const CLI::App& program) {
  std::string cases;
  visit_commands(program, "hadley", [&](const CLI::App& command, const std::string& words) {
    std::vector<std::string> offers;
    for (const CLI::App* inner : shown_commands(command)) offers.push_back(inner->get_name());
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_group().empty()) continue;
      for (const std::string& name : option->get_lnames()) offers.push_back("--" + name);
      if (!option->get_positional()) continue;
      const std::string kind = option->get_name(true) == "model" ? "rover" : option->get_name(true);
      std::ranges::copy(core::built_in_names(kind), std::back_inserter(offers));
    }
    // The longest first, since the shell takes the first that fits.
    cases.insert(0, fmt::format("    \"{} \"*) offers='{}' ;;\n", words, fmt::join(offers, " ")));
  });
  return fmt::format(R"sh(_hadley() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} offers
  case "hadley ${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
  ((${{#COMPREPLY[@]}} == 0 || COMP_CWORD == 1)) || compopt -o plusdirs 2>/dev/null
}}
complete -o default -F _hadley hadley
)sh",
                     cases);
}

void add_describe(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("describe-for-build")->group("");
  const auto folder = std::make_shared<std::filesystem::path>();
  command.add_option("folder", *folder)->required();
  command.callback([&program, folder] {
    core::write_text(*folder / "hadley.1", man_page(program));
    core::write_text(*folder / "hadley.bash", bash_completion(program));
  });
}

const Subcommand kDescribe(add_describe);

}  // namespace
}  // namespace hadley::cli
