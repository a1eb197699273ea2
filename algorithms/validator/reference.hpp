#pragma once

#include <brushfire/engine/graph.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>
#include <variant>
#include <vector>

namespace brushfire::detail {

/// Holds the sum of any 2^64 integer weights, so that a distance past 63 bits shows as what it is.
__extension__ using Exact = __int128;

template <class Length>
inline constexpr Length kNoPath = std::numeric_limits<Length>::infinity();
template <>
inline constexpr Exact kNoPath<Exact> = Exact{1} << 126;

/// A graph's arcs under a choice of weights, with lengths as `Exact` or `double`. The arcs are borrowed: a
/// copy of 500 million might not fit.
class Arcs {
 public:
  Arcs(const Graph& graph, Weights weights);

  [[nodiscard]] Vertex vertices() const { return static_cast<Vertex>(offsets_.size() - 1); }
  [[nodiscard]] std::uint64_t count() const { return offsets_.back(); }
  [[nodiscard]] std::uint64_t begin(Vertex from) const { return offsets_[from]; }
  [[nodiscard]] std::uint64_t end(Vertex from) const { return offsets_[from + 1]; }
  [[nodiscard]] Vertex target(std::uint64_t arc) const { return targets_[arc]; }
  [[nodiscard]] bool unit() const { return std::holds_alternative<std::monostate>(weights_); }
  [[nodiscard]] bool real() const { return real_; }
  [[nodiscard]] bool negative() const { return negative_; }
  /// Whether no weight is NaN or minus infinity.
  [[nodiscard]] bool usable() const { return usable_; }

  template <class Length>
  [[nodiscard]] Length length(std::uint64_t arc) const {
    const auto read = []<class Column>(const Column& column, [[maybe_unused]] std::uint64_t index) {
      if constexpr (std::is_same_v<Column, std::monostate>) {
        return Length{1};
      } else {
        return static_cast<Length>(column[index]);
      }
    };
    return std::visit([&](const auto& column) { return read(column, arc); }, weights_);
  }

  /// The lightest of the arcs between two vertices, or `kNoPath`.
  template <class Length>
  [[nodiscard]] Length lightest(Vertex from, Vertex to) const {
    Length least = kNoPath<Length>;
    for (std::uint64_t arc = begin(from); arc < end(from); ++arc) {
      if (target(arc) == to) least = std::min(least, length<Length>(arc));
    }
    return least;
  }

 private:
  std::vector<std::uint64_t> offsets_;
  const Vertex* targets_;
  Weights weights_;
  bool real_ = false;
  bool negative_ = false;
  bool usable_ = true;
};

/// Boost.Graph's distances: by BFS under unit weights, by Bellman-Ford under negative ones, and otherwise by
/// Dijkstra. There are none if the sources reach a negative cycle.
template <class Length>
std::optional<std::vector<Length>> reference_distances(const Arcs& arcs, std::span<const Vertex> sources);

/// Whether Boost.Graph's BFS reaches `goal` over arcs of finite weight.
bool reaches(const Arcs& arcs, std::span<const Vertex> sources, Vertex goal);

}  // namespace brushfire::detail
