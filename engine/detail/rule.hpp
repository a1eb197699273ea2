#pragma once

#include <brushfire/engine/detail/graph_view.hpp>
#include <brushfire/engine/detail/keys.hpp>
#include <brushfire/engine/promises.hpp>

#include <cstdint>
#include <limits>
#include <type_traits>

// A rule is an operator as the steps see it: what key an arc offers to its target.
namespace brushfire::detail {

enum class RuleKind : std::uint32_t { kDiscover, kRelax, kAdvance };

/// What the code that knows no operator must know of a rule.
struct RuleTraits {
  RuleKind kind;
  KeyFormat format;
  std::uint64_t start;  ///< The key of a source.
  Promises promises;
  bool reads_weights;
};

template <class Operator>
struct DiscoverRule {
  using Label = std::uint32_t;
  using Key = std::uint32_t;
  static constexpr RuleKind kKind = RuleKind::kDiscover;
  static constexpr bool kWeighted = false;
  static constexpr Key kUnreached = ~Key{0};

  Operator op;

  [[nodiscard]] RuleTraits traits() const {
    return {kKind, KeyFormat::of<Key>(false), 0, {true, true}, false};
  }

  [[nodiscard]] BRUSHFIRE_HD static Label weight(const Rows& /*rows*/, std::uint64_t /*arc*/) { return 1; }

  [[nodiscard]] BRUSHFIRE_HD bool admits(Vertex from, Vertex to) const {
    if constexpr (requires { op.enters(to); }) {
      if (!op.enters(to)) return false;
    }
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
constexpr bool highest_wins() {
  if constexpr (requires { Operator::kHighestWins; }) {
    return Operator::kHighestWins;
  } else {
    return false;
  }
}

template <class Operator>
struct RelaxRule {
  using Label = typename Operator::Label;
  static_assert(std::is_same_v<Label, std::uint32_t> || std::is_same_v<Label, std::uint64_t> ||
                    std::is_same_v<Label, std::int64_t> || std::is_same_v<Label, double>,
                "a label is std::uint32_t, std::uint64_t, std::int64_t or double");
  using Key = std::conditional_t<sizeof(Label) == 4, std::uint32_t, std::uint64_t>;
  static constexpr RuleKind kKind = RuleKind::kRelax;
  static constexpr bool kWeighted = true;
  static constexpr bool kHighestWins = highest_wins<Operator>();
  static constexpr Key kUnreached = static_cast<Key>(KeyFormat::of<Label>(kHighestWins).unreached());

  Operator op;

  [[nodiscard]] RuleTraits traits() const {
    using Limits = std::numeric_limits<Label>;
    Label start = !kHighestWins ? 0 : Limits::has_infinity ? Limits::infinity() : Limits::max();
    if constexpr (requires { op.start; }) start = op.start;
    Promises promises;
    if constexpr (requires { op.promises; }) promises = op.promises;
    constexpr KeyFormat kFormat = KeyFormat::of<Label>(kHighestWins);
    return {kKind, kFormat, kFormat.key(start), promises, true};
  }

  [[nodiscard]] BRUSHFIRE_HD static Label weight(const Rows& rows, std::uint64_t arc) {
    return rows.weights.at<Label>(arc);
  }

  [[nodiscard]] BRUSHFIRE_HD Key extend(Key key, Label weight) const {
    constexpr KeyFormat kFormat = KeyFormat::of<Label>(kHighestWins);
    const Label label = op.extend(kFormat.label<Label>(key), weight);
    return static_cast<Key>(kFormat.key(label));
  }

  [[nodiscard]] BRUSHFIRE_HD Key offer(Vertex /*from*/, Key key, Vertex /*to*/, Label weight) const {
    return extend(key, weight);
  }
};

/// A vertex's key is the last round whose frontier held it, which also keeps it from entering one twice.
template <class Operator>
struct AdvanceRule {
  using Label = double;
  using Key = std::uint32_t;
  static constexpr RuleKind kKind = RuleKind::kAdvance;
  static constexpr bool kWeighted = false;
  static constexpr bool kReadsWeights = requires(const Operator& o) { o.visit(Vertex{}, Vertex{}, Label{}); };
  static constexpr Key kUnreached = ~Key{0};

  Operator op;

  [[nodiscard]] RuleTraits traits() const {
    return {kKind, KeyFormat::of<Key>(false), 0, {true, true}, kReadsWeights};
  }

  [[nodiscard]] BRUSHFIRE_HD static Label weight(const Rows& rows, std::uint64_t arc) {
    return kReadsWeights ? rows.weights.at<Label>(arc) : 1;
  }

  [[nodiscard]] BRUSHFIRE_HD bool visit(Vertex from, Vertex to, [[maybe_unused]] Label weight) const {
    if constexpr (kReadsWeights) {
      return op.visit(from, to, weight);
    } else {
      return op.visit(from, to);
    }
  }
};

}  // namespace brushfire::detail
