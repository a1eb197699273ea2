// The public operators and the examples written on them, against plain references.
#include <brushfire/frontier/error.hpp>

#include <complex>

#include "engine/operators.hpp"
#include "engine/strategies.hpp"

namespace brushfire::test {
namespace {

constexpr std::uint32_t kNoLevel = ~0U;

template <class Label>
std::vector<Label> labels_of(const Traversal& traversal) {
  const auto labels = std::get<Array<Label>>(traversal.labels());
  return {labels.begin(), labels.end()};
}

/// Sweeps all arcs until `improve(from, to, weight)` changes nothing.
template <class Improve>
void settle(const Graph& graph, Improve improve) {
  for (bool changed = true; std::exchange(changed, false);)
    for_each_arc(graph, [&](Vertex from, Vertex to, double weight) { changed |= improve(from, to, weight); });
}

std::vector<std::uint32_t> plain_levels(const Graph& graph, Vertex source,
                                        const std::vector<std::uint8_t>& masked = {}) {
  std::vector<std::uint32_t> levels(graph.vertices(), kNoLevel);
  levels[source] = 0;
  settle(graph, [&](Vertex from, Vertex to, double) {
    if (levels[from] == kNoLevel || levels[from] + 1 >= levels[to] || (!masked.empty() && masked[to] != 0))
      return false;
    levels[to] = levels[from] + 1;
    return true;
  });
  return levels;
}

std::vector<double> plain_widths(const Graph& graph, const std::vector<std::pair<Vertex, double>>& seeds) {
  std::vector<double> widths(graph.vertices(), -HUGE_VAL);
  for (const auto& [vertex, width] : seeds) widths[vertex] = width;
  settle(graph, [&](Vertex from, Vertex to, double capacity) {
    const double offer = std::min(widths[from], capacity);
    return offer > std::exchange(widths[to], std::max(widths[to], offer));
  });
  return widths;
}

template <class Label, class Test>
std::vector<Vertex> vertices_where(const std::vector<Label>& labels, Test test) {
  std::vector<Vertex> vertices;
  for (Vertex vertex = 0; vertex < labels.size(); ++vertex) {
    if (test(labels[vertex])) vertices.push_back(vertex);
  }
  return vertices;
}

class Operators : public EveryStrategy {
 protected:
  std::vector<Graph> graphs(Weighing weighing) {
    return {make_graph(lattice(30, 2), Symmetry::kUndirected, weighing, random_),
            make_graph(power_law(10, 15'000, random_), Symmetry::kDirected, weighing, random_),
            make_graph(joined(joined(path(30), star(400)), uniform(800, 1500, random_)),
                       Symmetry::kUndirected, weighing, random_)};
  }

  const Vertex source_ = 1;
};

TEST_P(Operators, FindHopsAndMaskedNeighbourhoods) {
  for (const Graph& graph : graphs(Weighing::kUnit)) {
    Context context = context_for(graph);
    EXPECT_EQ(labels_of<std::uint32_t>(hops(context, source_)), plain_levels(graph, source_));
    std::vector<std::uint8_t> masked(graph.vertices());
    for (std::uint8_t& mask : masked) mask = random_() % 5 == 0 ? 1 : 0;
    const std::vector<std::uint32_t> levels = plain_levels(graph, source_, masked);
    const Array<std::uint8_t> uploaded = context.upload(masked);
    for (const std::uint32_t most : {0, 1, 2, 3, 40}) {
      EXPECT_EQ(neighbourhood(context, source_, most, uploaded),
                vertices_where(levels, [&](std::uint32_t level) { return level <= most; }));
    }
  }
}

TEST_P(Operators, FindWidestPaths) {
  for (const Weighing weighing : {Weighing::kSmall, Weighing::kWideReal}) {
    for (const Graph& graph : graphs(weighing)) {
      Context context = context_for(graph);
      const std::vector<double> widths = plain_widths(graph, {{source_, HUGE_VAL}});
      Options options = options_for(false);
      if (weighing == Weighing::kWideReal) options.delta *= 1e9;
      EXPECT_EQ(labels_of<double>(widest_paths(context, source_, options)), widths);
      options.max_distance = 100;
      EXPECT_EQ(widest_paths(context, source_, options).reached(),
                vertices_where(widths, [](double width) { return width >= 100; }));

      const Vertex target = vertices_where(widths, [](double width) { return width >= 0; }).back();
      const std::vector<Vertex> route = widest_paths(context, source_).route(target);
      ASSERT_EQ(route.front(), source_);
      std::vector<bool> carries(route.size() - 1);
      for_each_arc(graph, [&](Vertex from, Vertex to, double capacity) {
        for (std::size_t i = 0; i < carries.size(); ++i)
          carries[i] = carries[i] || (from == route[i] && to == route[i + 1] && capacity >= widths[target]);
      });
      EXPECT_EQ(carries, std::vector(carries.size(), true));
    }
  }
}

TEST_P(Operators, StepALevelAtATimeAndStopEarly) {
  for (const Graph& graph : graphs(Weighing::kUnit)) {
    Context context = context_for(graph);
    const std::vector<std::uint32_t> levels = plain_levels(graph, source_);
    Stepper stepper = begin_hops(context, {&source_, 1}, options_for(true));
    do {
      const auto level = vertices_where(levels, [&](std::uint32_t own) { return own == stepper.steps(); });
      ASSERT_EQ(stepper.frontier(), level);
      ASSERT_EQ(stepper.frontier_size(), level.size());
    } while (stepper.step());
    EXPECT_EQ(labels_of<std::uint32_t>(stepper.finish()), levels);
    EXPECT_THROW(stepper.step(), InputError);

    stepper = begin_hops(context, {&source_, 1}, options_for(true));
    ASSERT_TRUE(stepper.step() && stepper.step());
    EXPECT_THROW(static_cast<void>(stepper.so_far().parents()), InputError);
    const Vertex last = stepper.frontier().back();
    const Traversal early = stepper.finish();
    EXPECT_EQ(early.reached(), vertices_where(levels, [](std::uint32_t level) { return level <= 2; }));
    EXPECT_EQ(early.route(last).size(), 3);
  }
}

TEST_P(Operators, TakeSeedsBetweenSteps) {
  for (const Graph& graph : graphs(Weighing::kSmall)) {
    Context context = context_for(graph);
    const std::vector<Vertex> late{700, source_, 700};
    Stepper by_hops = begin_hops(context, {}, options_for(true));
    EXPECT_FALSE(by_hops.step());
    by_hops.seed({&source_, 1});
    ASSERT_TRUE(by_hops.step() && by_hops.step());
    by_hops.seed(late);
    EXPECT_THROW(by_hops.seed(late, 3), InputError);
    while (by_hops.step()) {
    }
    std::vector<std::uint32_t> levels = plain_levels(graph, source_);
    const std::vector<std::uint32_t> from_late = plain_levels(graph, 700);
    for (Vertex v = 0; v < levels.size(); ++v)
      levels[v] = from_late[v] == kNoLevel ? levels[v] : std::min(levels[v], from_late[v] + 2);
    EXPECT_EQ(labels_of<std::uint32_t>(by_hops.so_far()), levels);

    Stepper by_width = begin_widest(context, {}, options_for(false));
    EXPECT_THROW(by_hops.step(), InputError);
    by_width.seed({&source_, 1}, 20);
    ASSERT_TRUE(by_width.step());
    const std::vector<Vertex> raised{by_width.frontier().back(), 700};
    by_width.seed(raised, 150.5);
    while (by_width.step()) {
    }
    const Traversal widths = by_width.finish();
    EXPECT_EQ(labels_of<double>(widths),
              plain_widths(graph, {{source_, 20}, {raised[0], 150.5}, {700, 150.5}}));
    EXPECT_FALSE(widths.route(widths.reached().back()).empty());
  }
}

BRUSHFIRE_FOR_EVERY_STRATEGY(Operators);

class Advances : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kGpu) BRUSHFIRE_NEED_GPU();
  }

  Random random_{5};
};

TEST_P(Advances, VisitEachArcOfTheFrontierOnce) {
  const Graph graph = make_graph(joined(joined(star(20'000), path(3000)), power_law(11, 30'000, random_)),
                                 Symmetry::kDirected, Weighing::kUnit, random_);
  Context context(PreparedGraph(graph, {.backend = GetParam()}));
  const Vertex source = 0;
  const std::vector<std::uint32_t> levels = plain_levels(graph, source);
  std::vector<int> expected(graph.vertices());
  for_each_arc(graph,
               [&](Vertex from, Vertex to, double) { expected[to] += levels[from] != kNoLevel ? 1 : 0; });

  const Array<int> visits = context.upload(std::vector<int>(graph.vertices()));
  EXPECT_THROW(begin_counting(context, {&source, 1}, visits.data(), {.parents = true}), InputError);
  Stepper stepper = begin_counting(context, {&source, 1}, visits.data());
  while (stepper.step()) {
  }
  EXPECT_EQ(labels_of<std::uint32_t>(stepper.so_far()), levels);
  // Unlike discover, advance takes a vertex again.
  stepper.seed({&source, 1});
  EXPECT_TRUE(stepper.step());
  for_each_arc(graph, [&](Vertex from, Vertex to, double) { expected[to] += from == source ? 1 : 0; });
  const Array<int> counted = context.download(visits);
  EXPECT_EQ(std::vector(counted.begin(), counted.end()), expected);
}

TEST_P(Advances, SpreadAmplitudesOverEveryPath) {
  Edges edges = joined(joined(lattice(12, 2), star(500)), power_law(9, 6000, random_));
  std::erase_if(edges.pairs, [](const auto& pair) { return pair.first >= pair.second; });
  const Graph graph =
      with_potentials(make_graph(edges, Symmetry::kDirected, Weighing::kSmall, random_), random_);
  std::vector<std::complex<double>> expected(graph.vertices());
  std::vector<double> paths(graph.vertices());
  expected[0] = paths[0] = 1;
  for_each_arc(graph, [&](Vertex from, Vertex to, double phase) {  // ids ascend along arcs
    expected[to] += expected[from] * std::polar(1.0, phase);
    paths[to] += std::abs(expected[from]);
  });
  Context context(PreparedGraph(graph, {.backend = GetParam()}));
  const Array<Complex<double>> amplitudes = spread_amplitudes(context, 0);
  for (Vertex v = 0; v < graph.vertices(); ++v)
    ASSERT_LE(std::abs(std::complex(amplitudes[v].real, amplitudes[v].imag) - expected[v]), 1e-10 * paths[v])
        << v;
  EXPECT_GT(std::abs(expected[graph.vertices() - 400]) + std::abs(expected[700]), 0);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Advances, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Advances, testing::Values(Backend::kGpu));

}  // namespace
}  // namespace brushfire::test
