#include "console.hpp"

#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/output_file.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <new>

namespace brushfire::cli {
namespace {

using detail::concat;

constexpr int kCouldNotFinish = 1;
constexpr int kBadInput = 2;

constexpr std::size_t kBarCells = 30;
constexpr std::size_t kLineWidth = kBarCells + 20;
constexpr double kRedrawMs = 100;

bool is_regular_file(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

void overwrite_line(std::string line, std::string_view end) {
  line.resize(kLineWidth, ' ');
  print_aside(concat("\r", line, end));
}

/// A second signal, such as `timeout` sends, comes to another thread and must not end the process yet.
void begin_to_stop() {
  static std::atomic_flag stopping;
  while (stopping.test_and_set()) pause();
  detail::remove_drafts();
}

/// A signal handler may not allocate, so its words are made beforehand.
std::string& lost_page_message() {
  static std::string message;
  return message;
}

void stop_at_a_lost_page(int /*signal*/) {
  begin_to_stop();
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, lost_page_message().data(), lost_page_message().size());
  _exit(kCouldNotFinish);
}

/// Dying of the signal itself is prompt whatever is running, and tells a shell to stop its script too.
void stop(int signal) {
  begin_to_stop();
  std::signal(signal, SIG_DFL);
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, signal);
  pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
  std::raise(signal);
  _exit(128 + signal);  // the first process of a container survives that
}

void stop_cleanly_on(int signal) {
  struct sigaction action {};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;  // as under nohup
  action.sa_handler = stop;
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

}  // namespace

bool is_standard_output(std::string_view path) { return path == "-" || path == "/dev/stdout"; }

void print(std::string_view text) { OutputFile("-").write(text); }

void print_aside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void tell(std::string_view kind, std::string_view message) {
  print_aside(concat("brushfire: ", kind, ": ", message, "\n"));
}

void watch_mapped_file(std::string_view path) {
  lost_page_message() = concat("brushfire: error: ", path,
                               ": the file was cut short or became unreadable while it was in use; "
                               "replace a graph by renaming a new file over it\n");
  std::signal(SIGBUS, stop_at_a_lost_page);
}

int run_program(const std::function<void()>& body) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, as a full disk does
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) stop_cleanly_on(signal);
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

ProgressBar::ProgressBar(std::initializer_list<const OutputFile*> files)
    : wanted_(isatty(STDERR_FILENO) != 0) {
  for (const OutputFile* file : files) {
    if (file != nullptr && is_standard_output(file->path()) && !is_regular_file(STDOUT_FILENO))
      wanted_ = false;
  }
}

ProgressBar::~ProgressBar() {
  if (drawn_) overwrite_line("", "\r");
}

ProgressListener ProgressBar::listener() {
  if (!wanted_) return {};
  return
      [this](std::string_view stage, std::uint64_t done, std::uint64_t total) { draw(stage, done, total); };
}

std::function<void()> ProgressBar::ticker(std::string_view stage) {
  if (!wanted_) return {};
  return [this, stage] {
    if (is_due())
      overwrite_line(concat(stage, " ", static_cast<std::uint64_t>(watch_.ms() / 1000), " s"), "");
  };
}

bool ProgressBar::is_due() {
  if (watch_.ms() < next_draw_ms_) return false;
  next_draw_ms_ = watch_.ms() + kRedrawMs;
  drawn_ = true;
  return true;
}

void ProgressBar::draw(std::string_view stage, std::uint64_t done, std::uint64_t total) {
  if (!is_due()) return;
  if (total == 0) return overwrite_line(concat(stage, " ", done >> 20, " MiB"), "");
  const std::uint64_t percent = std::min(done, total) * 100 / total;
  const std::size_t filled = percent * kBarCells / 100;
  overwrite_line(
      concat(stage, " [", std::string(filled, '#'), std::string(kBarCells - filled, '.'), "] ", percent, "%"),
      "");
}

}  // namespace brushfire::cli
