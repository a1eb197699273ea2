#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace brushfire::python {

/// Runs Python's signal handlers during a call that has released the GIL, and throws what they raise.
class SignalPoll {
 public:
  void operator()() {
    if (std::this_thread::get_id() != caller_ || Clock::now() < next_) return;
    const nanobind::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
    next_ = Clock::now() + kInterval;
  }

 private:
  using Clock = std::chrono::steady_clock;
  /// Taking the GIL from a busy thread costs up to 5 ms, and a person notices 100.
  static constexpr std::chrono::milliseconds kInterval{50};

  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point next_ = Clock::now() + kInterval;
};

}  // namespace brushfire::python
