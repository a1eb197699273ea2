#pragma once

#include <nanobind/nanobind.h>

#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <thread>

// Calls run without the GIL, and take it back to answer signals and to return.
namespace brushfire::python {

/// Releases the GIL while it lives.
class GilRelease {
 public:
  GilRelease() = default;
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;

  /// Before 3.14, an exiting Python ends a daemon thread here by unwinding its stack, which would abort the
  /// process. The thread sleeps instead, as it does from 3.14 on.
  ~GilRelease() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

using WithoutGil = nanobind::call_guard<GilRelease>;

/// Runs Python's signal handlers during a call that has released the GIL, and throws what they raise.
class SignalPoll {
 public:
  void operator()() {
    if (std::this_thread::get_id() != caller_ || Clock::now() < next_) return;
    if (runs_handlers()) {
      const nanobind::gil_scoped_acquire gil;
      if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
    }
    next_ = Clock::now() + kInterval;
  }

 private:
  using Clock = std::chrono::steady_clock;
  /// Taking the GIL from a busy thread costs up to 5 ms, and a person notices 100.
  static constexpr std::chrono::milliseconds kInterval{50};

  /// Only the main thread does. Any other must leave the GIL alone, since Python may have exited.
  static bool runs_handlers() { return syscall(SYS_gettid) == getpid(); }

  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point next_ = Clock::now() + kInterval;
};

}  // namespace brushfire::python
