#include "console.hpp"

#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/output_file.hpp>

#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <new>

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

int run_program(const std::function<void()>& body) {
  constexpr int kCouldNotFinish = 1;
  constexpr int kBadInput = 2;
  std::signal(SIGXFSZ, SIG_IGN);        // a file size limit then fails the write, as a full disk does
  std::setlocale(LC_CTYPE, "C.UTF-8");  // for the names in archives
  try {
    body();
    return 0;
  } catch (const InputError& error) {
    tell("error", error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    tell("error", "out of memory: this job needs more than the machine or its limits allow");
  } catch (const std::exception& error) {
    tell("error", error.what());
  }
  return kCouldNotFinish;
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
