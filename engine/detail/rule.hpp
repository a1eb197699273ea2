#pragma once

#include <brushfire/engine/detail/graph_view.hpp>

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

// A rule is an operator as the steps see it: what key an arc offers to its target. A key is an unsigned
// integer that orders as its label does, so one atomic minimum serves every label type.
namespace brushfire::detail {

template <class Operator>
struct DiscoverRule {
  using Label = std::uint32_t;
  using Key = std::uint32_t;
  static constexpr bool kWeighted = false;
  static constexpr Key kUnreached = ~Key{0};

  Operator op;

  [[nodiscard]] BRUSHFIRE_HD static Label weight(const Rows& /*rows*/, std::uint64_t /*arc*/) { return 1; }

  [[nodiscard]] BRUSHFIRE_HD bool admits(Vertex from, Vertex to) const {
    if constexpr (requires { op.admits(from, to); }) {
      return op.admits(from, to);
    } else {
      return true;
    }
  }

  [[nodiscard]] BRUSHFIRE_HD Key offer(Vertex from, Key key, Vertex to, Label /*weight*/) const {
    return admits(from, to) ? key + 1 : kUnreached;
  }
};

template <class Operator>
struct RelaxRule {
  using Label = typename Operator::Label;
  static_assert(std::is_same_v<Label, std::uint32_t> || std::is_same_v<Label, std::uint64_t> ||
                    std::is_same_v<Label, double>,
                "a label is std::uint32_t, std::uint64_t or double");
  // Doubles that are not negative order as their bits do.
  using Key = std::conditional_t<sizeof(Label) == 4, std::uint32_t, std::uint64_t>;
  static constexpr bool kWeighted = true;
  static constexpr Key kUnreached =
      std::is_floating_point_v<Label> ? static_cast<Key>(0x7FF0'0000'0000'0000 /* infinity */) : ~Key{0};

  Operator op;

  [[nodiscard]] BRUSHFIRE_HD static Label weight(const Rows& rows, std::uint64_t arc) {
    return rows.weights.at<Label>(arc);
  }

  [[nodiscard]] BRUSHFIRE_HD Key extend(Key key, Label weight) const {
    return std::bit_cast<Key>(op.extend(std::bit_cast<Label>(key), weight));
  }

  [[nodiscard]] BRUSHFIRE_HD Key offer(Vertex /*from*/, Key key, Vertex /*to*/, Label weight) const {
    return extend(key, weight);
  }
};

/// A vertex in a burst's pile. It is stale once the vertex's key is lower than this.
template <class Key>
struct alignas(2 * sizeof(Key)) Entry {
  Vertex vertex;
  Key key;
};

}  // namespace brushfire::detail
