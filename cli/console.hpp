#pragma once

#include <brushfire/loaders/progress.hpp>

#include <chrono>
#include <string_view>

namespace brushfire::cli {

/// Writes to standard output. Throws ResourceError if that fails.
void print(std::string_view text);

/// Writes to standard error.
void print_aside(std::string_view text);

/// Writes "brushfire: KIND: MESSAGE" to standard error.
void tell(std::string_view kind, std::string_view message);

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
  ProgressBar() = default;
  ProgressBar(ProgressBar&&) = delete;
  ~ProgressBar();

  /// Valid while the bar lives.
  Progress listener();

 private:
  static constexpr double kQuietMs = 200;

  void draw(std::string_view stage, std::uint64_t done, std::uint64_t total);

  Stopwatch watch_;
  double next_draw_ms_ = kQuietMs;
  bool drawn_ = false;
};

}  // namespace brushfire::cli
