#include "command.hpp"

#include <nlohmann/json.hpp>

namespace brushfire::test {

std::string path_from(const char* name, const char* compiled_in) {
  const char* given = std::getenv(name);
  return std::filesystem::absolute(given != nullptr ? given : compiled_in);
}

std::map<std::string, std::string> flatten_json(const std::string& text) {
  const nlohmann::json flat = nlohmann::json::parse(text).flatten();
  std::map<std::string, std::string> values;
  for (const auto& item : flat.items()) values[item.key()] = item.value().dump();
  return values;
}

Outcome Command::shell(const std::string& line) {
  const Scratch bin;
  std::filesystem::create_symlink(path_from("BRUSHFIRE_COMMAND", BRUSHFIRE_COMMAND), bin.path("brushfire"));
  const int status = scratch.shell("export PATH='" + bin.path("") + "':\"$PATH\" && (" + line +
                                   ") </dev/null >'" + bin.path("out") + "' 2>'" + bin.path("err") + "'");
  return {status, read_file(bin.path("out")), read_file(bin.path("err"))};
}

testing::AssertionResult Command::fails(int status, const std::string& arguments,
                                        std::initializer_list<std::string_view> parts) {
  const Outcome outcome = run(arguments);
  if (outcome.status == status && outcome.out.empty()) return mentions(outcome.err, parts);
  return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.out << outcome.err;
}

}  // namespace brushfire::test
