#pragma once

#include "support/scratch.hpp"

#include <map>
#include <string>

namespace brushfire::test {

/// A path that the environment variable `name` may override, for a test program that was moved.
std::string path_from(const char* name, const char* compiled_in);

/// The values of a JSON text, spelled as JSON, by paths such as "/ms/load". Throws if the text is no JSON.
std::map<std::string, std::string> flatten_json(const std::string& text);

struct Outcome {
  int status;
  std::string out;
  std::string err;

  /// Empty if the JSON on standard output has no such path.
  [[nodiscard]] std::string json(const std::string& path) const { return flatten_json(out)[path]; }
};

/// A test that runs the command in a folder of its own.
class Command : public testing::Test {
 protected:
  /// Runs a shell line in which `brushfire` is the command.
  Outcome shell(const std::string& line);
  Outcome run(const std::string& arguments) { return shell("brushfire " + arguments); }

  /// Whether the command ends with `status`, prints nothing, and mentions every one of `parts`.
  testing::AssertionResult fails(int status, const std::string& arguments,
                                 std::initializer_list<std::string_view> parts);

  Scratch scratch;
};

}  // namespace brushfire::test
