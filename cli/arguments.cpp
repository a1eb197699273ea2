#include "arguments.hpp"

#include "console.hpp"

#include <brushfire/frontier/threads.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/text/number.hpp>

#include <cxxopts.hpp>

#include <limits>

#include <cmath>

namespace brushfire::cli {
namespace {

using detail::quote;
using detail::refuse;

cxxopts::Options make_parser(const Command& command) {
  constexpr std::size_t kHelpWidth = 110;
  cxxopts::Options parser(command.program + " " + command.name, command.summary + "\n");
  std::string usage;
  for (const std::string& operand : command.operands) usage += operand + " ";
  parser.custom_help(usage + "[OPTION...]").set_width(kHelpWidth);
  for (const auto& [title, options] : command.groups) {
    for (const auto& [name, value, help] : options) {
      const auto type = value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>();
      parser.add_option(title, "", name, help, type, value);
    }
  }
  parser.add_options()("h,help", "Show this help");
  parser.allow_unrecognised_options();  // they are named below, as they were typed
  return parser;
}

/// cxxopts reads an option of one letter only as `-p`, so `--p` and `--p=2` are spelled that way for it.
std::vector<std::string> with_letters_short(const Command& command, std::span<const char* const> words) {
  const auto takes_value = [&](std::string_view word) {
    return std::ranges::any_of(command.groups, [&](const OptionGroup& group) {
      return std::ranges::any_of(group.options, [&](const Option& option) {
        return !option.value.empty() && word == "--" + option.name;
      });
    });
  };
  std::vector<std::string> spelled;
  bool is_value = false;
  for (const std::string_view word : words) {
    const bool letter =
        !is_value && word.substr(0, word.find('=')).size() == 3 && takes_value(word.substr(0, 3));
    spelled.emplace_back(letter ? word.substr(1, 2) : word);
    if (letter && word.size() > 3) spelled.emplace_back(word.substr(4));
    is_value = !is_value && takes_value(word);
  }
  return spelled;
}

std::string help_for(const Command& command) {
  std::vector<std::string> titles;
  titles.reserve(command.groups.size());
  for (const OptionGroup& group : command.groups) titles.push_back(group.title);
  std::string help = make_parser(command).help(titles) + "\nExamples:\n";
  for (const std::string& example : command.examples) help += "  " + command.program + " " + example + "\n";
  return help;
}

std::string overview(const std::vector<Command>& commands) {
  constexpr std::size_t kNameWidth = 15;
  const std::string& program = commands.front().program;
  std::string text = "Graph traversals on the GPU or the CPU.\n\nUsage:\n  " + program +
                     " COMMAND [OPTION...]\n\nCommands:\n";
  for (const Command& command : commands) {
    text += "  " + command.name + std::string(kNameWidth - command.name.size(), ' ') + command.summary + "\n";
  }
  text += "\nExamples:\n";
  for (const Command& command : commands) text += "  " + program + " " + command.examples.front() + "\n";
  return text + "\n'" + program +
         " COMMAND --help' lists a command's options.\n"
         "Exit status: 0 done, 1 could not finish, 2 bad usage or input.\n";
}

/// Adds what every command takes.
void run_command(Command command, std::span<const char* const> words) {
  command.groups.front().options.push_back(
      {"threads", "N", "CPU threads (default: OMP_NUM_THREADS, or the cores that may be used)"});
  const Arguments arguments(command, words);
  if (arguments.has("help")) return print(help_for(command));
  if (const auto count = arguments.count("threads")) {
    if (*count == 0) refuse("--threads ", quote(arguments.text("threads")), " is not 1 or more");
    set_threads(static_cast<int>(std::min<std::uint64_t>(*count, std::numeric_limits<int>::max())));
  }
  command.run(arguments);
}

}  // namespace

Arguments::Arguments(const Command& command, std::span<const char* const> words) : command_(command) {
  const std::string advice = "; see '" + command.program + " " + command.name + " --help'";
  try {
    const std::vector<std::string> spelled = with_letters_short(command, words);
    std::vector<const char*> texts;
    for (const std::string& word : spelled) texts.push_back(word.c_str());
    const auto result = make_parser(command).parse(static_cast<int>(texts.size()), texts.data());
    for (const auto& given : result.arguments()) {
      const bool is_flag = given.key() == "help" || option(given.key()).value.empty();
      if (!is_flag || given.as<bool>()) values_[given.key()].push_back(given.value());
    }
    operands_ = result.unmatched();
  } catch (const std::exception& error) {
    refuse(error.what(), advice);
  }
  if (has("help")) return;
  for (const std::string& operand : operands_) {
    if (operand.size() > 1 && operand[0] == '-')
      refuse(command.name, " has no option ", quote(operand), advice);
  }
  const std::size_t wanted = command.operands.size();
  if (operands_.size() < wanted) refuse(command.name, " needs ", command.operands[operands_.size()], advice);
  if (operands_.size() > wanted)
    refuse("the argument ", quote(operands_[wanted]), " is one too many", advice);
}

const Option& Arguments::option(const std::string& name) const {
  for (const OptionGroup& group : command_.groups) {
    for (const Option& candidate : group.options) {
      if (candidate.name == name) return candidate;
    }
  }
  throw std::logic_error(command_.name + " declares no option --" + name);
}

const std::string& Arguments::graph() const {
  const auto named = std::find(command_.operands.begin(), command_.operands.end(), "GRAPH");
  return operand(
      named != command_.operands.end() ? static_cast<std::size_t>(named - command_.operands.begin()) : 0);
}

std::string Arguments::text(const std::string& name) const {
  return has(name) ? values_.at(name).back() : "";
}

const std::vector<std::string>& Arguments::required(const std::string& name) const {
  if (!has(name)) refuse(command_.name, " needs --", name, " ", option(name).value);
  return values_.at(name);
}

std::optional<std::uint64_t> Arguments::count(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  if (const auto number = detail::parse_exactly<std::uint64_t>(text(name))) return number;
  const auto number = detail::parse_number(text(name)).whole();
  if (!number || *number < 0)
    refuse("--", name, " ", quote(text(name)),
           " is not a whole number of 0 or more; write a large one in digits");
  return *number;
}

std::optional<double> Arguments::real(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const detail::Number number = detail::parse_number(text(name));
  if (number.kind == detail::Number::Kind::kHugeReal)
    refuse("--", name, " ", quote(text(name)), " is out of range for a double");
  if (!number.exists() || std::isnan(number.real))
    refuse("--", name, " ", quote(text(name)), " is not a number");
  return number.real;
}

std::optional<double> Arguments::positive(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const double number = detail::parse_number(text(name)).real;
  if (!std::isfinite(number) || number <= 0)
    refuse("--", name, " ", quote(text(name)), " is not a finite number above 0");
  return number;
}

std::size_t Arguments::choice_index(const std::string& name) const {
  const std::vector<std::string> choices = split(option(name).value, '|');
  const auto chosen = std::find(choices.begin(), choices.end(), text(name));
  if (chosen == choices.end())
    refuse("--", name, " ", quote(text(name)), " is none of ", detail::join(choices));
  return static_cast<std::size_t>(chosen - choices.begin());
}

void dispatch(const std::vector<Command>& commands, std::span<const char* const> words) {
  const std::string& program = commands.front().program;
  if (words.empty()) refuse("a command is missing\n\n", overview(commands));
  const std::string_view first = words.front();
  if (first == "--version") return print(program + " " BRUSHFIRE_VERSION "\n");
  if (detail::is_one_of(first, {"--help", "-h", "help"})) return print(overview(commands));
  for (const Command& command : commands) {
    if (command.name == first) return run_command(command, words);
  }
  refuse(quote(first), " is no command; see '", program, " --help'");
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

}  // namespace brushfire::cli
