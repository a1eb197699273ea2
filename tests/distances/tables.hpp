#pragma once

#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/validator/reference.hpp>

#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <bit>
#include <map>

#include "engine/graphs.hpp"
#include "support/gpu.hpp"

// The graphs, right answers and fixture that the tests of distance tables share.
namespace brushfire::test {

using Vertices = std::vector<Vertex>;
/// Entries as their bits, which must be Boost's.
using Entries = std::vector<std::uint64_t>;

inline constexpr std::int64_t kFar = kUnreached<std::int64_t>;

inline Vertices draw(std::size_t count, Vertex vertices, Random& random) {
  Vertices drawn(count);
  for (Vertex& vertex : drawn) vertex = static_cast<Vertex>(random() % vertices);
  return drawn;
}

/// Boost.Graph's answers for one graph.
class Oracle {
 public:
  Oracle(const Graph& graph, bool hops) : arcs_(graph, hops ? Weights() : graph.weights()) {}

  [[nodiscard]] bool real() const { return arcs_.real(); }

  std::uint64_t entry(Vertex source, Vertex target, double limit = kUnreached<double>) {
    if (!rows_.contains(source))
      rows_[source] = real() ? search<double, double>(source) : search<detail::Exact, std::int64_t>(source);
    const std::uint64_t bits = rows_[source][target];
    if (real())
      return std::bit_cast<double>(bits) > limit ? std::bit_cast<std::uint64_t>(kUnreached<double>) : bits;
    return static_cast<double>(std::bit_cast<std::int64_t>(bits)) > limit ? kFar : bits;
  }

  Entries table(const Vertices& sources, TableTargets targets, double limit = kUnreached<double>) {
    Entries entries;
    for (const Vertex source : sources) {
      for (Vertex i = 0; i < (targets ? targets->size() : arcs_.vertices()); ++i) {
        entries.push_back(entry(source, targets ? (*targets)[i] : i, limit));
      }
    }
    return entries;
  }

 private:
  template <class Length, class Entry>
  [[nodiscard]] Entries search(Vertex source) const {
    const auto lengths = detail::reference_distances<Length>(arcs_, std::span(&source, 1));
    Entries row;
    for (const Length length : lengths.value()) {
      const Entry entry = length == detail::kNoPath<Length> ? kUnreached<Entry> : static_cast<Entry>(length);
      row.push_back(std::bit_cast<std::uint64_t>(entry));
    }
    return row;
  }

  detail::Arcs arcs_;
  std::map<Vertex, Entries> rows_;
};

/// Shallow and deep, with hubs, isolated vertices and parts out of reach.
inline std::vector<Edges> shapes(Random& random) {
  return {power_law(9, 4000, random), lattice(18, 2), joined(star(700), path(40)), uniform(333, 400, random)};
}

class Tables : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    omp_set_num_threads(std::clamp(omp_get_max_threads(), 2, 4));
    if (GetParam() == Backend::kGpu) BRUSHFIRE_NEED_GPU();
  }

  static Context open(const Graph& graph, bool indexes = true) {
    return Context(PreparedGraph(graph, {.backend = GetParam(), .indexes = indexes}));
  }

  Random random_{7};
};

}  // namespace brushfire::test
