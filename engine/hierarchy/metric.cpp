#include <brushfire/engine/detail/columns.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/hierarchy/metric.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

namespace brushfire::detail::hierarchy {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
/// Two lengths below this have a sum below the narrow `kNoPath`.
constexpr std::uint32_t kNarrowLimit = 1U << 30;

struct WeightFacts {
  std::uint64_t first_bad = ~std::uint64_t{0};
  double heaviest = 0;  ///< Of the finite ones.
  bool whole = true;
};

struct JoinFacts {
  BRUSHFIRE_HD WeightFacts operator()(const WeightFacts& a, const WeightFacts& b) const {
    return {shorter(a.first_bad, b.first_bad), a.heaviest < b.heaviest ? b.heaviest : a.heaviest,
            a.whole && b.whole};
  }
};

struct NoteFacts {
  WeightColumn weights;

  template <class Sink>
  BRUSHFIRE_HD void operator()(std::uint64_t edge, Sink& sink) const {
    const auto weight = weights.at<double>(edge);
    if (!(weight >= 0)) {
      sink.total.first_bad = shorter(sink.total.first_bad, edge);
    } else if (weight != kEndless) {
      if (weight > sink.total.heaviest) sink.total.heaviest = weight;
      if (weight < kNarrowLimit && weight != static_cast<std::int32_t>(weight)) sink.total.whole = false;
    }
  }
};

WeightFacts survey(Executor& executor, const Weights& weights, Vertex vertices) {
  const std::uint64_t edges = std::visit(
      [](const auto& array) -> std::uint64_t {
        if constexpr (requires { array.size(); }) return array.size();
        return 0;
      },
      weights);
  const WeightColumn column = column_of(weights);
  const WeightFacts facts =
      fold(executor, Indices{edges, edges / 16}, NoteFacts{column}, Folding<WeightFacts, JoinFacts>{});
  if (facts.first_bad < edges) {
    throw InputError(
        "the weight of edge " + std::to_string(facts.first_bad) +
        " is negative or NaN, and an index takes neither; search the graph plainly, without an index");
  }
  if (facts.heaviest * vertices >= std::numeric_limits<double>::max() / 4) {
    throw InputError(
        "the weights are so large that a distance could pass the largest double: scale them down, "
        "and close an edge with infinity");
  }
  return facts;
}

template <class Length>
struct ClearArc {
  TwoWay<Length>* arcs;

  BRUSHFIRE_HD void operator()(std::uint64_t arc) const { arcs[arc] = TwoWay<Length>::none(); }
};

template <class Length>
struct PlaceWeight {
  const std::uint32_t* arc_of_edge;
  WeightColumn weights;
  bool directed;
  bool alone;      ///< One thread runs the pass.
  Length* halves;  ///< Of each arc: up, and then down.

  [[nodiscard]] BRUSHFIRE_HD Length length_of(std::uint64_t edge) const {
    if constexpr (std::is_same_v<Length, std::uint64_t>) return weights.at<Length>(edge);
    const auto weight = weights.at<double>(edge);
    return weight == kEndless ? kNoPath<Length> : static_cast<Length>(weight == 0 ? 0 : weight);  // not -0
  }

  BRUSHFIRE_HD void operator()(std::uint64_t edge) const {
    const std::uint32_t place = arc_of_edge[edge];
    if (place == kLoop) return;
    const Length length = length_of(edge);
    const auto offer = [&](Length& cell) {
      alone ? void(cell = shorter(cell, length)) : shorten(&cell, length);
    };
    offer(halves[place]);
    if (!directed) offer(halves[place ^ 1]);
  }
};

/// A query needs an arc in one direction only if no path over higher vertices is shorter.
template <class Length>
struct Pruning {
  HierarchyView hierarchy;
  Vertex vertices;
  const TwoWay<Length>* arcs;
  const TwoWay<Length>* exact;
  std::uint32_t* first_step;

  BRUSHFIRE_HD static bool keeps(Length length, Length distance) {
    return (length <= distance) & (length != kNoPath<Length>);
  }
};

template <class Length>
struct CountSteps : Pruning<Length> {
  std::uint32_t* room_of_level;  ///< What a bound on its narrow arcs leaves of `kNoPath`.

  BRUSHFIRE_HD void operator()(std::uint64_t rank) const {
    std::uint32_t up = 0;
    std::uint32_t down = 0;
    std::uint32_t longest = 0;
    for (std::uint32_t arc = this->hierarchy.first_arc[rank]; arc < this->hierarchy.first_arc[rank + 1];
         ++arc) {
      const TwoWay<Length> lengths = this->arcs[arc];
      const TwoWay<Length> distances = this->exact[arc];
      up += this->keeps(lengths.up, distances.up);
      down += this->keeps(lengths.down, distances.down);
      if constexpr (std::is_same_v<Length, std::uint32_t>) longest |= cover(lengths) | cover(distances);
    }
    this->first_step[1 + rank] = up;
    this->first_step[1 + this->vertices + rank] = down;
    cell::lower(room_of_level + this->hierarchy.level[rank], kNoPath<std::uint32_t> - longest);
  }

  /// At least each of its finite lengths, and without a branch: adding one turns `kNoPath` into 0.
  BRUSHFIRE_HD static std::uint32_t cover(TwoWay<std::uint32_t> arc) {
    return ((arc.up + 1) | (arc.down + 1)) & kNoPath<std::uint32_t>;
  }
};

template <class Length>
struct ListSteps : Pruning<Length> {
  std::uint16_t* depths;
  Length* lengths;

  BRUSHFIRE_HD void operator()(std::uint64_t rank) const {
    list(rank, rank, &TwoWay<Length>::up);
    list(rank, this->vertices + rank, &TwoWay<Length>::down);
  }

  /// Each arc is written, and the next overwrites it unless it is kept. That saves a branch.
  BRUSHFIRE_HD void list(std::uint64_t rank, std::uint64_t row, Length TwoWay<Length>::*way) const {
    const std::uint32_t end = this->first_step[row + 1];
    for (std::uint32_t arc = this->hierarchy.first_arc[rank], step = this->first_step[row]; step < end;
         ++arc) {
      const Length length = this->arcs[arc].*way;
      depths[step] = this->hierarchy.depth[this->hierarchy.heads[arc]];
      lengths[step] = length;
      step += this->keeps(length, this->exact[arc].*way);
    }
  }
};

/// A shortest path takes at most one arc from each level on its way up, and one on its way down.
bool narrow_is_exact(const Array<std::uint32_t>& room_of_level) {
  std::uint64_t climb = 0;
  for (const std::uint32_t room : room_of_level)
    climb += kNoPath<std::uint32_t> - shorter(room, kNoPath<std::uint32_t>);
  return climb < kNarrowLimit;
}

/// Nothing if the lengths prove too narrow.
template <class Length>
std::optional<MetricOf<Length>> customize_in(Executor& executor, const Hierarchy& hierarchy,
                                             WeightColumn weights) {
  const HierarchyView view = hierarchy.view();
  const Vertex vertices = hierarchy.vertices();
  const std::uint64_t count = hierarchy.heads.size();
  const auto arcs = executor.allocate<TwoWay<Length>>(count);
  const auto exact = executor.scratch<TwoWay<Length>>(count);
  const auto first_step = executor.allocate<std::uint32_t>(2 * std::uint64_t{vertices} + 1);
  const auto room_of_level = executor.scratch<std::uint32_t>(hierarchy.levels.size());
  Array<std::uint16_t> depths;
  Array<Length> lengths;
  try {
    launch_each(executor, Indices{count, count / 16}, ClearArc<Length>{arcs.data()});
    const bool alone = executor.on_host() && threads() == 1;
    const std::uint64_t edges = hierarchy.arc_of_edge.size();
    launch_each(executor, Indices{edges, alone ? 0 : edges},
                PlaceWeight<Length>{view.arc_of_edge, weights, hierarchy.directed, alone,
                                    reinterpret_cast<Length*>(arcs.data())});
    on_backend(executor,
               [&](auto& backend) { relax_triangles(backend, hierarchy, arcs.data(), exact.data()); });

    const Pruning<Length> pruning{view, vertices, arcs.data(), exact.data(), first_step.data()};
    executor.fill(first_step.data(), 0, sizeof(std::uint32_t));
    executor.fill(room_of_level.data(), 0xFF, room_of_level.span().size_bytes());
    launch_each(executor, Indices{vertices}, CountSteps<Length>{pruning, room_of_level.data()});
    executor.sum_in_place(first_step.data(), first_step.size());
    if (!narrow_is_exact(executor.to_host(room_of_level))) return std::nullopt;
    const std::uint32_t steps = executor.read(first_step.end() - 1);
    depths = executor.allocate<std::uint16_t>(steps);
    lengths = executor.allocate<Length>(steps);
    launch_each(executor, Indices{vertices}, ListSteps<Length>{pruning, depths.data(), lengths.data()});
    executor.wait();
  } catch (...) {
    executor.wait_quietly();  // queued passes may use the memory that is about to be freed
    throw;
  }
  return MetricOf<Length>{arcs, first_step, depths, lengths};
}

}  // namespace

void check_weights(Executor& executor, const Weights& weights) { survey(executor, weights, 0); }

Metric customize(Executor& executor, const Hierarchy& hierarchy, const Weights& weights) {
  const WeightColumn column = column_of(weights);
  const WeightFacts facts = survey(executor, weights, hierarchy.vertices());
  const bool real = column.type == WeightType::kFloat || column.type == WeightType::kDouble;
  if (facts.whole && facts.heaviest < kNarrowLimit) {
    if (auto narrow = customize_in<std::uint32_t>(executor, hierarchy, column))
      return {std::move(*narrow), real, facts.heaviest};
  }
  if (real) return {customize_in<double>(executor, hierarchy, column).value(), real, facts.heaviest};
  return {customize_in<std::uint64_t>(executor, hierarchy, column).value(), real, facts.heaviest,
          facts.heaviest * hierarchy.vertices() >= 0x1p62};
}

Metric Metric::to_host(const Executor& executor) const {
  Metric copy = *this;
  std::visit(
      [&](auto& metric) {
        metric = {executor.to_host(metric.arcs), executor.to_host(metric.first_step),
                  executor.to_host(metric.depths), executor.to_host(metric.lengths)};
      },
      copy.held);
  return copy;
}

std::uint64_t Metric::bytes() const {
  return std::visit(
      [](const auto& metric) {
        return metric.arcs.span().size_bytes() + metric.first_step.span().size_bytes() +
               metric.depths.span().size_bytes() + metric.lengths.span().size_bytes();
      },
      held);
}

}  // namespace brushfire::detail::hierarchy
