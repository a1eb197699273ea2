#include "console.hpp"

#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/output_file.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace brushfire::cli {
namespace {

using detail::concat;

constexpr std::size_t kBarCells = 30;
constexpr std::size_t kLineWidth = kBarCells + 18;
constexpr double kRedrawMs = 100;

void overwrite_line(std::string line, std::string_view end) {
  line.resize(kLineWidth, ' ');
  print_aside(concat("\r", line, end));
}

}  // namespace

void print(std::string_view text) { OutputFile("-").write(text); }

void print_aside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void tell(std::string_view kind, std::string_view message) {
  print_aside(concat("brushfire: ", kind, ": ", message, "\n"));
}

ProgressBar::~ProgressBar() {
  if (drawn_) overwrite_line("", "\r");
}

Progress ProgressBar::listener() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return
      [this](std::string_view stage, std::uint64_t done, std::uint64_t total) { draw(stage, done, total); };
}

void ProgressBar::draw(std::string_view stage, std::uint64_t done, std::uint64_t total) {
  if (watch_.ms() < next_draw_ms_) return;
  next_draw_ms_ = watch_.ms() + kRedrawMs;
  drawn_ = true;
  if (total == 0) return overwrite_line(concat(stage, " ", done >> 20, " MiB"), "");
  const std::uint64_t percent = std::min(done, total) * 100 / total;
  const std::size_t filled = percent * kBarCells / 100;
  overwrite_line(
      concat(stage, " [", std::string(filled, '#'), std::string(kBarCells - filled, '.'), "] ", percent, "%"),
      "");
}

}  // namespace brushfire::cli
