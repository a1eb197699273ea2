#include <brushfire/loaders/assembly/csr_builder.hpp>
#include <brushfire/loaders/generate.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/limits.hpp>

#include <algorithm>
#include <utility>

namespace brushfire {
namespace {

using detail::mix;
using detail::refuse;
using Edge = std::pair<Vertex, Vertex>;

/// SplitMix64. Each edge has a stream of its own, so that no thread's share matters.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed) + stream)) {}
  std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(next()) * bound >> 64);
  }

 private:
  std::uint64_t state_;
};

/// A function of the ends, so that merging parallel edges does not favour light weights.
detail::Value draw_weight(Edge edge, const GenerateOptions& options) {
  const auto [low, high] = std::minmax(edge.first, edge.second);
  Random random(~options.seed, std::uint64_t{low} << 32 | high);
  if (!options.real_weights)
    return 1 + static_cast<std::int64_t>(random.below(static_cast<std::uint64_t>(options.max_weight)));
  return detail::value_of(static_cast<double>((random.next() >> 11) + 1) * 0x1p-53 *
                          static_cast<double>(options.max_weight));
}

template <class MakeEdge>
Graph generate(std::uint64_t vertices, std::uint64_t edges, const GenerateOptions& options,
               MakeEdge make_edge) {
  using detail::ValueType;
  if (options.max_weight < (options.real_weights ? 1 : 0))
    refuse("the largest weight, ", options.max_weight, ", should be 1 or more");
  detail::require_room_for_vertices(vertices, {});
  detail::ArcList arcs(options.max_weight == 0 ? ValueType::kNone
                       : options.real_weights  ? ValueType::kReal
                                               : ValueType::kInteger);
  arcs.resize(edges);
  detail::for_each_range(edges, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Edge edge = make_edge(i);
      std::tie(arcs.from[i], arcs.to[i]) = edge;
      if (arcs.type != ValueType::kNone) arcs.values[i] = draw_weight(edge, options);
    }
  });
  if (!options.directed) arcs.add_mirrors();
  return detail::build_csr(std::move(arcs), static_cast<Vertex>(vertices),
                           options.directed ? Symmetry::kDirected : Symmetry::kUndirected, {});
}

template <class DrawEdge>
Graph generate_randomly(std::uint64_t vertices, std::uint64_t edge_factor, const GenerateOptions& options,
                        DrawEdge draw_edge) {
  if (edge_factor > detail::kMaxEntries / vertices)
    refuse("the edge factor ", edge_factor, " passes the limit of ", detail::kMaxEntries, " arcs");
  return generate(vertices, vertices * edge_factor, options, [&](std::uint64_t index) {
    Random random(options.seed, index);
    Edge edge;
    while (edge.first == edge.second) edge = draw_edge(random);
    return edge;
  });
}

/// A permutation of the numbers of `bits` bits, which spreads the hubs.
Vertex scramble(std::uint64_t vertex, std::uint64_t bits, std::uint64_t key) {
  for (int round = 0; round < 2; ++round, key >>= 16) {
    vertex = (vertex * 0x9e3779b1 + key) & ((std::uint64_t{1} << bits) - 1);
    vertex ^= vertex >> (bits + 1) / 2;
  }
  return static_cast<Vertex>(vertex);
}

}  // namespace

Graph generate_grid(std::uint64_t side, const GenerateOptions& options) {
  if (side == 0 || side > kMaxVertices / side)
    refuse("a grid of side ", side, " does not have from 1 to ", kMaxVertices, " vertices");
  const std::uint64_t across = side * (side - 1);
  return generate(side * side, 2 * across, options, [&](std::uint64_t index) {
    if (index >= across) return Edge(index - across, index - across + side);
    const std::uint64_t left = index + index / (side - 1);
    return Edge(left, left + 1);
  });
}

Graph generate_kronecker(std::uint64_t scale, std::uint64_t edge_factor, const GenerateOptions& options) {
  if (scale == 0 || scale > 31) refuse("the scale ", scale, " is out of range (1 to 31)");
  const std::uint64_t key = mix(options.seed + 1);
  return generate_randomly(std::uint64_t{1} << scale, edge_factor, options, [&](Random& random) {
    std::uint64_t row = 0;
    std::uint64_t column = 0;
    for (std::uint64_t level = 0; level < scale; ++level) {
      // The quadrants have the odds 57, 19, 19 and 5.
      const std::uint64_t draw = random.below(100);
      const auto past = [draw](std::uint64_t odds) { return static_cast<std::uint64_t>(draw >= odds); };
      row = 2 * row + past(76);
      column = 2 * column + (past(57) ^ past(76) ^ past(95));
    }
    return Edge(scramble(row, scale, key), scramble(column, scale, key));
  });
}

Graph generate_uniform(std::uint64_t vertices, std::uint64_t edge_factor, const GenerateOptions& options) {
  if (vertices < 2 || vertices > kMaxVertices)
    refuse("the number of vertices, ", vertices, ", is out of range (2 to ", kMaxVertices, ")");
  return generate_randomly(vertices, edge_factor, options, [&](Random& random) {
    return Edge{random.below(vertices), random.below(vertices)};
  });
}

}  // namespace brushfire
