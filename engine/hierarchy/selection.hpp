#pragma once

#include <brushfire/engine/hierarchy/hierarchy.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace brushfire::detail::hierarchy {

/// Stops that one worker sweeps in turn, from the last down.
struct Stretch {
  std::uint32_t begin;
  std::uint32_t end;
};

/// The *stops* of a sweep: the targets and their ancestors, in the order of rank. Each has a *result*, which
/// is its place among those whose labels are kept. It lies in host memory.
struct Selection {
  static constexpr std::uint32_t kNoResult = ~std::uint32_t{0};

  /// Without `keeps_all`, only targets have results.
  Selection(const Hierarchy& hierarchy, std::optional<std::span<const Vertex>> targets, bool keeps_all);

  /// Stretches in waves. A wave needs only the labels of those before it.
  [[nodiscard]] std::vector<std::vector<Stretch>> waves(const Hierarchy& hierarchy) const;

  bool whole;  ///< Every rank is a stop and its own result, and the lists are empty.
  std::uint32_t stops = 0;
  std::uint32_t results = 0;
  std::vector<Vertex> ranks;
  std::vector<std::uint32_t> result_of_stop;
  std::vector<std::uint32_t> result_of_column;
};

}  // namespace brushfire::detail::hierarchy
