#include "commands.hpp"
#include "console.hpp"

#include <brushfire/loaders/io/message.hpp>

#include <clocale>
#include <csignal>
#include <new>

namespace brushfire::cli {
namespace {

constexpr int kCouldNotFinish = 1;
constexpr int kBadInput = 2;

std::string overview(const std::vector<Command>& commands) {
  constexpr std::size_t kNameWidth = 10;
  std::string text =
      "Graph traversals on the GPU or the CPU.\n\nUsage:\n  brushfire COMMAND [OPTION...]\n\nCommands:\n";
  for (const Command& command : commands) {
    text += "  " + command.name + std::string(kNameWidth - command.name.size(), ' ') + command.summary + "\n";
  }
  text += "\nExamples:\n";
  for (const Command& command : commands) text += "  brushfire " + command.examples.front() + "\n";
  return text +
         "\n'brushfire COMMAND --help' lists a command's options.\n"
         "Exit status: 0 done, 1 could not finish, 2 bad usage or input.\n";
}

void dispatch(std::span<const char* const> words) {
  const std::vector<Command> commands{bfs_command(),  sssp_command(),    bench_command(),
                                      info_command(), convert_command(), generate_command()};
  if (words.empty()) detail::refuse("a command is missing\n\n", overview(commands));
  const std::string_view first = words.front();
  if (first == "--version") return print("brushfire " BRUSHFIRE_VERSION "\n");
  if (detail::is_one_of(first, {"--help", "-h", "help"})) return print(overview(commands));
  for (const Command& command : commands) {
    if (command.name != first) continue;
    const Arguments arguments(command, words);
    return arguments.has("help") ? print(help_for(command)) : command.run(arguments);
  }
  detail::refuse(detail::quote(first), " is no command; see 'brushfire --help'");
}

}  // namespace
}  // namespace brushfire::cli

int main(int argc, const char* const* argv) {
  namespace cli = brushfire::cli;
  std::signal(SIGXFSZ, SIG_IGN);        // a file size limit then fails the write, as a full disk does
  std::setlocale(LC_CTYPE, "C.UTF-8");  // for the names in archives
  try {
    cli::dispatch({argv + 1, argv + argc});
    return 0;
  } catch (const brushfire::InputError& error) {
    cli::tell("error", error.what());
    return cli::kBadInput;
  } catch (const std::bad_alloc&) {
    cli::tell("error", "out of memory: this job needs more than the machine or its limits allow");
  } catch (const std::exception& error) {
    cli::tell("error", error.what());
  }
  return cli::kCouldNotFinish;
}
