// Routes, radii, repeats and negative weights, against Boost.Graph.
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/algorithms/validator/validator.hpp>

#include <cstdlib>
#include <limits>
#include <new>
#include <thread>

#include "engine/strategies.hpp"

namespace {
thread_local std::size_t allocations = 0;
}

// Replaced for the whole program, to count what a query allocates.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes == 0 ? 1 : bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

namespace brushfire::test {
namespace {

Paths search(Context& context, Metric metric, std::span<const Vertex> sources, const Options& options) {
  return metric == Metric::kHops ? bfs(context, sources, options) : sssp(context, sources, options);
}

template <class T>
std::vector<T> as_vector(const Array<T>& array) {
  return {array.begin(), array.end()};
}

/// The sparse forms of a result must say what the dense ones do.
template <class T>
void expect_same_forms(const Paths& paths, const Array<T>& distances, const Array<Vertex>& parents) {
  Reached expected{{}, std::vector<T>(), {}};
  for (Vertex vertex = 0; vertex < distances.size(); ++vertex) {
    if (distances[vertex] == kUnreached<T>) continue;
    expected.vertices.push_back(vertex);
    std::get<std::vector<T>>(expected.distances).push_back(distances[vertex]);
    if (!parents.empty()) expected.parents.push_back(parents[vertex]);
  }
  const Reached reached = paths.reached();
  EXPECT_EQ(reached.vertices, expected.vertices);
  EXPECT_TRUE(reached.distances == expected.distances);
  EXPECT_EQ(reached.parents, expected.parents);
  EXPECT_TRUE(paths.distance(0) ==
              (distances[0] == kUnreached<T> ? std::nullopt : std::optional<Distance>(distances[0])));
}

void check(Context& context, Metric metric, std::span<const Vertex> sources, const Options& options) {
  const Graph& graph = context.graph().graph();
  SCOPED_TRACE(testing::Message() << graph.vertices() << " vertices, weight type " << graph.weights().index()
                                  << ", by hops " << (metric == Metric::kHops) << ", targets "
                                  << options.targets.size());
  const Paths paths = search(context, metric, sources, options);
  const Distances distances = paths.distances();
  const Array<Vertex> parents = options.parents ? paths.parents() : Array<Vertex>();
  ASSERT_EQ(find_fault(graph, metric, sources, distances, parents.span(), {},
                       {options.targets, options.max_distance}),
            std::nullopt);
  std::visit([&](const auto& array) { expect_same_forms(paths, array, parents); }, distances);
  if (!options.parents) return;
  for (const Vertex target : options.targets)
    EXPECT_EQ(find_route_fault(graph, metric, sources, distances, target, paths.route(target)), std::nullopt);
  EXPECT_EQ(find_origin_fault(graph, metric, sources, distances, paths.origins().span()), std::nullopt);
}

class Queries : public EveryStrategy {
 protected:
  std::vector<Edges> shapes() {
    return {lattice(40, 2), power_law(10, 8000, random_), uniform(1500, 2500, random_),
            joined(joined(path(40), star(300)), uniform(500, 5000, random_))};
  }

  std::vector<Vertex> some_vertices(const Graph& graph, std::size_t most) {
    std::vector<Vertex> vertices(1 + random_() % most);
    for (Vertex& vertex : vertices) vertex = static_cast<Vertex>(random_() % graph.vertices());
    return vertices;
  }

  /// Queries of every kind follow one another in one context, so each also finds what the last left behind.
  void ask_at_random(const Graph& graph, int queries) {
    Context context = context_for(graph);
    for (int query = 0; query < queries && !HasFailure(); ++query) {
      const Metric metric = random_() % 3 == 0 ? Metric::kHops : Metric::kWeights;
      const std::vector<Vertex> targets = some_vertices(graph, 2);
      Options options = options_for(metric == Metric::kHops);
      options.parents = random_() % 4 != 0;
      options.deterministic = options.parents && random_() % 3 == 0;
      const auto radius = static_cast<std::int64_t>(random_() % (metric == Metric::kHops ? 6 : 500));
      const auto kind = random_() % 6;
      if (kind < 2) options.max_distance = radius;
      if (kind == 2) options.max_distance = static_cast<double>(radius) + 0.5;
      if (kind == 1 || kind == 3 || kind == 4) options.targets = targets;
      check(context, metric, some_vertices(graph, 3), options);
    }
  }
};

TEST_P(Queries, MatchBoostWithinTargetsAndRadii) {
  for (const Edges& edges : shapes()) {
    for (const Weighing weighing :
         {Weighing::kSmall, Weighing::kMostlyZero, Weighing::kPast32Bits, Weighing::kWideReal})
      ask_at_random(make_graph(edges, random_() % 2 == 0 ? Symmetry::kDirected : Symmetry::kUndirected,
                               weighing, random_),
                    6);
  }
}

TEST_P(Queries, MatchBellmanFordWithNegativeWeights) {
  for (const Edges& edges : shapes()) {
    for (const Weighing weighing : {Weighing::kSmall, Weighing::kMostlyZero, Weighing::kPast53Bits})
      ask_at_random(with_potentials(make_graph(edges, Symmetry::kUndirected, weighing, random_), random_), 4);
  }
  // An acyclic graph may have any weights.
  const Graph shape = make_graph(lattice(20, 2), Symmetry::kDirected, Weighing::kUnit, random_);
  std::vector<double> weights(shape.arcs());
  for (double& weight : weights) weight = std::uniform_real_distribution(-100.0, 60.0)(random_);
  ask_at_random({shape.offsets(), shape.targets(), Array<const double>::copy_of(weights)}, 8);
}

TEST_P(Queries, GiveTheSameDeterministicParentsAsThePlainCpu) {
  for (const Edges& edges : shapes()) {
    const Graph zeros = make_graph(edges, Symmetry::kUndirected, Weighing::kMostlyZero, random_);
    for (const Graph& graph : {zeros, with_potentials(zeros, random_),
                               make_graph(edges, Symmetry::kDirected, Weighing::kEqual, random_)}) {
      Context context = context_for(graph);
      Context plain(PreparedGraph(graph, {.backend = Backend::kCpu, .indexes = false}));
      const std::vector<Vertex> sources = some_vertices(graph, 3);
      for (const Metric metric : {Metric::kHops, Metric::kWeights}) {
        Options options = options_for(metric == Metric::kHops);
        options.deterministic = true;
        EXPECT_EQ(as_vector(search(context, metric, sources, options).parents()),
                  as_vector(search(plain, metric, sources, {.deterministic = true}).parents()));
      }
    }
  }
}

template <class Weight>
Graph with_negative_arc(const Graph& graph, std::uint64_t arc, Weight weight) {
  std::vector<Weight> weights;
  for_each_arc(graph, [&](Vertex, Vertex, double old) { weights.push_back(static_cast<Weight>(old)); });
  weights[arc] = weight;
  return {graph.offsets(), graph.targets(), Array<const Weight>::copy_of(weights)};
}

TEST_P(Queries, ReportAReachedNegativeCycleEarlyAndIgnoreAnother) {
  Edges ring = path(50);
  ring.pairs.emplace_back(49, 0);
  // Every vertex of the lattice reaches the ring, which reaches only the tail.
  const Graph shape = make_graph(joined(joined(lattice(10, 2), ring), path(20'000)), Symmetry::kDirected,
                                 Weighing::kSmall, random_);
  const std::uint64_t on_ring = 200;
  for (const Graph& graph :
       {with_negative_arc<std::int32_t>(shape, on_ring, -20'000),
        with_negative_arc(shape, on_ring, -20'000.5),
        with_negative_arc(shape, on_ring, std::numeric_limits<std::int64_t>::lowest() / 2)}) {
    Context context = context_for(graph);
    const Vertex source = 0;
    int polls = 0;
    Options options = options_for(false);
    options.poll = [&] { ++polls; };
    try {
      sssp(context, source, options);
      ADD_FAILURE() << "the cycle was missed";
    } catch (const NegativeCycleError& error) {
      EXPECT_EQ(error.cycle().size(), 50);
      EXPECT_EQ(error.cycle().front(), 100);
    }
    // Labels that reach the lowest integer stop falling, and the search runs to its end first.
    if (graph.weights().index() != 2) {
      EXPECT_LT(polls, 2000);
    }
    const Vertex beyond = 20'000;
    check(context, Metric::kWeights, {&beyond, 1}, options);
  }
}

TEST_P(Queries, FindNegativeCyclesInRandomGraphs) {
  for (const Edges& edges : shapes()) {
    const Graph shape = make_graph(edges, Symmetry::kUndirected, Weighing::kSmall, random_);
    const std::uint64_t arc = random_() % shape.arcs();
    const Graph graph = with_negative_arc<std::int32_t>(shape, arc, -256);
    Context context = context_for(graph);
    const std::vector<Vertex> sources{0, graph.targets()[arc]};
    try {
      sssp(context, sources, options_for(false));
      ADD_FAILURE() << "the cycle was missed";
    } catch (const NegativeCycleError& error) {
      EXPECT_EQ(find_cycle_fault(graph, sources, error.cycle()), std::nullopt);
    }
  }
}

BRUSHFIRE_FOR_EVERY_STRATEGY(Queries);

class Repeats : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kGpu) BRUSHFIRE_NEED_GPU();
  }

  static PreparedGraph prepared(const Graph& graph) { return PreparedGraph(graph, {.backend = GetParam()}); }
  PreparedGraph town(Vertex side) {
    return prepared(make_graph(lattice(side, 2), Symmetry::kUndirected, Weighing::kSmall, random_));
  }

  Random random_{11};
};

TEST_P(Repeats, AllocateNothingAndTouchOnlyTheNeighbourhood) {
  Context context(town(700));
  const Vertex target = 100'705;
  Reached reached;
  const auto ask = [&] {
    for (const Metric metric : {Metric::kHops, Metric::kWeights}) {
      const Vertex source = 100'000;
      for (const Options& options :
           {Options{.parents = true, .max_distance = metric == Metric::kHops ? 20 : 1500},
            Options{.parents = true, .targets = {&target, 1}}}) {
        search(context, metric, {&source, 1}, options).reached(reached);
        EXPECT_TRUE(context.detail().local());
        EXPECT_LT(context.detail().examined(), context.graph().arcs() / 50);
        EXPECT_GT(reached.vertices.size(), 10);
      }
    }
  };
  ask();
  const std::size_t before = allocations;
  const std::uint64_t bytes = context.detail().bytes();
  ask();
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(context.detail().bytes(), bytes);
}

TEST_P(Repeats, ListALargeResultInOrder) {
  Context context(prepared(make_graph(star(1'200'000), Symmetry::kDirected, Weighing::kUnit, random_)));
  const Paths paths = bfs(context, 0, {.parents = true});
  expect_same_forms(paths, std::get<Array<std::int64_t>>(paths.distances()), paths.parents());
}

TEST_P(Repeats, AnswerSeveralThreadsAtOnce) {
  const PreparedGraph graph = town(60);
  std::vector<std::jthread> threads;
  for (unsigned thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&graph, thread] {
      Random random(thread);
      Context context(graph);
      for (int query = 0; query < 60; ++query) {
        const auto source = static_cast<Vertex>(random() % graph.vertices());
        Options options{.parents = true};
        if (query % 8 != 0) options.max_distance = static_cast<std::int64_t>(random() % 900);
        check(context, query % 5 == 0 ? Metric::kHops : Metric::kWeights, {&source, 1}, options);
      }
    });
  }
}

TEST_P(Repeats, SurviveAPollThatThrows) {
  Context context(town(200));
  const Vertex source = 0;
  EXPECT_THROW(sssp(context, source, {.poll = [] { throw std::range_error("stop"); }}), std::range_error);
  check(context, Metric::kWeights, {&source, 1}, {.parents = true, .max_distance = 300});
}

TEST_P(Repeats, RefuseBadExtentsAndArrays) {
  Context context(town(3));
  const Vertex stranger = 9;
  EXPECT_THROW(bfs(context, 0, {.targets = {&stranger, 1}}), InputError);
  EXPECT_THROW(sssp(context, 0, {.max_distance = -1}), InputError);
  EXPECT_THROW(sssp(context, 0, {.max_distance = std::nan("")}), InputError);
  const Paths paths = bfs(context, 0, {.max_distance = HUGE_VAL});
  EXPECT_THROW(static_cast<void>(paths.route(1)), InputError);
  EXPECT_THROW(static_cast<void>(paths.distance(stranger)), InputError);
  std::vector<double> distances(8);
  EXPECT_THROW(paths.copy_distances(distances), InputError);
  distances.resize(9);
  paths.copy_distances(distances);
  EXPECT_EQ(distances, (std::vector<double>{0, 1, 2, 1, 2, 3, 2, 3, 4}));
}

TEST_P(Repeats, KeepIntegerRadiiAndNegativeSumsExact) {
  constexpr std::int64_t kLarge = std::int64_t{1} << 62;
  const auto context_for = [](const std::vector<std::int64_t>& weights) {
    return Context(prepared(
        weighted_path(Array<const std::int64_t>::copy_of(weights), static_cast<Vertex>(weights.size()))));
  };
  Context context = context_for({kLarge, 1});
  EXPECT_EQ(sssp(context, 0, {.max_distance = kLarge}).reached().vertices, (std::vector<Vertex>{0, 1}));
  context = context_for({kLarge, -kLarge, -kLarge, 1 - kLarge});
  EXPECT_TRUE(sssp(context, 0).distance(4) == Distance(std::numeric_limits<std::int64_t>::lowest() + 1));
  const Paths below = sssp(context, 0, {.parents = true, .max_distance = -1});
  EXPECT_EQ(below.reached().vertices, (std::vector<Vertex>{3, 4}));
  EXPECT_EQ(below.route(3), (std::vector<Vertex>{0, 1, 2, 3}));
  for (const std::int64_t sign : {1, -1}) {
    context = context_for({sign * kLarge, sign * kLarge, sign * kLarge, -sign * kLarge, -sign * kLarge});
    EXPECT_THROW(sssp(context, 0, {.max_distance = 5}), InputError);
  }
}

TEST_P(Repeats, TakeRoundingOnACycleOfLengthZeroForNoNegativeCycle) {
  // 0.1 + 1 - 1 is more than 0.1, and 0.2 + 1 - 1 is less than 0.2, once.
  const Graph shape =
      make_graph({4, {{0, 1}, {1, 2}, {2, 1}, {2, 3}}}, Symmetry::kDirected, Weighing::kUnit, random_);
  for (const double first : {0.1, 0.2}) {
    Context context(prepared({shape.offsets(), shape.targets(),
                              Array<const double>::copy_of(std::vector{first, 1.0, -1.0, 2.0})}));
    const Paths paths = sssp(context, 0, {.parents = true});
    EXPECT_TRUE(paths.distance(1) == Distance(std::min(first, first + 1 - 1)));
    EXPECT_EQ(paths.route(3), (std::vector<Vertex>{0, 1, 2, 3}));
  }
}

TEST_P(Repeats, EndWithATreeOrACycleWhereWeightsAreDifferencesOfHeights) {
  int trees = 0;
  int cycles = 0;
  for (int trial = 0; trial < 120; ++trial) {
    const auto vertices = static_cast<Vertex>(3 + random_() % 10);
    const Graph shape =
        make_graph(uniform(vertices, 2 * vertices, random_), Symmetry::kDirected, Weighing::kUnit, random_);
    std::vector<int> tenths(vertices);
    for (int& height : tenths) height = static_cast<int>(random_() % 25);
    std::vector<double> weights;
    for_each_arc(shape, [&](Vertex from, Vertex to, double) {
      weights.push_back((tenths[to] - tenths[from]) / 10.0);
    });
    const Graph graph(shape.offsets(), shape.targets(), Array<const double>::copy_of(weights));
    Context context(prepared(graph));
    const Vertex source = 0;
    try {
      const Paths paths = sssp(context, source, {.parents = true, .deterministic = trial % 2 == 0});
      for (const Vertex vertex : paths.reached().vertices) {
        EXPECT_NEAR(std::get<double>(paths.distance(vertex).value()), (tenths[vertex] - tenths[0]) / 10.0,
                    1e-12);
        EXPECT_EQ(find_route_fault(graph, Metric::kWeights, {&source, 1}, paths.distances(), vertex,
                                   paths.route(vertex)),
                  std::nullopt);
      }
      ++trees;
    } catch (const NegativeCycleError& error) {
      EXPECT_EQ(find_cycle_fault(graph, {&source, 1}, error.cycle()), std::nullopt);
      ++cycles;
    }
  }
  EXPECT_GT(trees, cycles);
}

TEST_P(Repeats, KeepASourceAsRootWhenRoundingLowersIt) {
  const Graph ring = make_graph({3, {{0, 1}, {1, 2}, {2, 0}}}, Symmetry::kDirected, Weighing::kUnit, random_);
  Context context(
      prepared({ring.offsets(), ring.targets(), Array<const double>::copy_of(std::vector{0.3, -0.1, -0.2})}));
  const Vertex source = 0;
  EXPECT_EQ(as_vector(sssp(context, source, {.parents = true}).parents()), (std::vector<Vertex>{0, 0, 1}));
  check(context, Metric::kWeights, {&source, 1}, {.parents = true});
  context = Context(prepared(
      {ring.offsets(), ring.targets(), Array<const double>::copy_of(std::vector{1.0, -1e308, 1.0})}));
  EXPECT_THROW(sssp(context, source), NegativeCycleError);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Repeats, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Repeats, testing::Values(Backend::kGpu));

}  // namespace
}  // namespace brushfire::test
