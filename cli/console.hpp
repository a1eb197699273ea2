#pragma once

#include <brushfire/loaders/output_file.hpp>
#include <brushfire/loaders/progress.hpp>

#include <chrono>
#include <string_view>

namespace brushfire::cli {

bool is_standard_output(std::string_view path);

/// Writes to standard output. Throws ResourceError if that fails.
void print(std::string_view text);

/// Writes to standard error.
void print_aside(std::string_view text);

/// Writes "brushfire: KIND: MESSAGE" to standard error.
void tell(std::string_view kind, std::string_view message);

/// A graph may be read in place from this file. If pages of it then vanish, the process ends with a message
/// that names it, in place of a bare SIGBUS.
void watch_mapped_file(std::string_view path);

/// Sets the process up and runs `body`. Tells what it throws, and returns the exit status.
int run_program(const std::function<void()>& body);

class Stopwatch {
 public:
  [[nodiscard]] double ms() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// A bar on standard error, if that is a terminal and the job is long. It is wiped when the bar is destroyed.
class ProgressBar {
 public:
  /// There is none if one of `files`, which may be null, goes to a terminal or a pipe, whose text it could
  /// garble.
  explicit ProgressBar(std::initializer_list<const OutputFile*> files = {});
  ProgressBar(ProgressBar&&) = delete;
  ~ProgressBar();

  /// Valid while the bar lives.
  ProgressListener listener();
  /// For a job that cannot tell how far it has come: each call shows the time so far.
  std::function<void()> ticker(std::string_view stage);

 private:
  static constexpr double kQuietMs = 200;

  bool is_due();
  void draw(std::string_view stage, std::uint64_t done, std::uint64_t total);

  bool wanted_;
  Stopwatch watch_;
  double next_draw_ms_ = kQuietMs;
  bool drawn_ = false;
};

}  // namespace brushfire::cli
