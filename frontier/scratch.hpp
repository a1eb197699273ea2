#pragma once

#include <brushfire/frontier/array.hpp>
#include <brushfire/frontier/detail/arena.hpp>
#include <brushfire/frontier/error.hpp>

#include <cstddef>
#include <memory>

namespace brushfire {

namespace detail::cpu {

class HostArena final : public Arena {
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t size) const override {
    return allocate_host(size, 1);
  }
};

}  // namespace detail::cpu

/// The first argument of a primitive that is to run on the CPU's threads. It holds the working memory, which
/// grows to the largest call and is then reused. One thread uses it at a time.
class CpuScratch {
 public:
  [[nodiscard]] std::size_t bytes() const { return arena_.bytes(); }

  [[nodiscard]] detail::Arena& detail() { return arena_; }

 private:
  detail::cpu::HostArena arena_;
};

}  // namespace brushfire
