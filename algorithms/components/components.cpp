// Weakly connected components by concurrent union-find, in a fixed number of passes whatever the graph's
// diameter and however many components it has. Two arcs of each row are joined first, which in most graphs
// forms a giant component; the rows inside it are then never read. That is Afforest (Sutton, Ben-Nun and
// Barak).
#include <brushfire/algorithms/components.hpp>
#include <brushfire/algorithms/components/forest.hpp>
#include <brushfire/algorithms/components/gpu.hpp>
#include <brushfire/engine/detail/prepared.hpp>
#include <brushfire/frontier/cpu/atomics.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace brushfire {
namespace detail::forests {
namespace {

class CpuLabeller {
 public:
  CpuLabeller(const Prepared& graph, Vertex* labels, const Poll& poll)
      : graph_(graph.view),
        forest_(labels),
        poll_(poll),
        threads_(cpu::threads_for((graph.profile.vertices + graph.profile.arcs) / 4)) {}

  [[nodiscard]] ComponentTotals run() const {
    const Rows rows = graph_.out;
    const Forest forest = forest_;
    for_each_vertex([=](Vertex vertex) { forest.plant(rows, vertex); });
    for_each_vertex([=](Vertex vertex) { forest.flatten(vertex); });
    for_each_vertex([=](Vertex vertex) { forest.join_early(rows, vertex); });
    for_each_vertex([=](Vertex vertex) { forest.flatten(vertex); });
    const Vertex giant = elect_giant();
    join_late(giant);
    return count(forest.flatten(giant));
  }

 private:
  /// Threads take short stretches in ascending order, as `Forest::flatten` wants.
  template <class Visit>
  void for_each_stretch(Visit visit) const {
    constexpr std::uint64_t kStretch = 1 << 11;
    constexpr std::uint64_t kBetweenPolls = 1 << 21;
    for (std::uint64_t begin = 0; begin < graph_.vertices; begin += kBetweenPolls) {
      if (poll_) poll_();
      const std::uint64_t end = std::min<std::uint64_t>(begin + kBetweenPolls, graph_.vertices);
#pragma omp parallel for num_threads(threads_) schedule(monotonic : dynamic)
      for (std::uint64_t first = begin; first < end; first += kStretch)
        visit(static_cast<Vertex>(first), static_cast<Vertex>(std::min(first + kStretch, end)));
    }
  }

  template <class Visit>
  void for_each_vertex(Visit visit) const {
    for_each_stretch([&](Vertex first, Vertex last) {
      const Visit own = visit;  // stays in registers across atomics
      for (Vertex vertex = first; vertex < last; ++vertex) own(vertex);
    });
  }

  [[nodiscard]] Vertex elect_giant() const {
    Vertex roots[kVoters];
    for (unsigned voter = 0; voter < kVoters; ++voter)
      roots[voter] = forest_.parent(voter_vertex(voter, graph_.vertices));
    std::uint64_t best = 0;
    for (unsigned voter = 0; voter < kVoters; ++voter) best = std::max(best, votes_with(roots, voter));
    return static_cast<Vertex>(best);
  }

  void join_late(Vertex giant) const {
    for_each_vertex([late = LateArcs(graph_), forest = forest_, giant](Vertex vertex) {
      if (late.skip_giant && forest.parent(vertex) == giant) return;
      const auto join_row = [&](const Rows& rows, Row row) {
        for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) forest.join(vertex, rows.target(arc));
      };
      join_row(late.out, late.out.row(vertex).after(kEarlyArcs));
      if (late.in.present()) join_row(late.in, late.in.row(vertex));
    });
  }

  /// Flattens the forest into the labels. The giant's members are counted in private, and others' in runs.
  [[nodiscard]] ComponentTotals count(Vertex giant) const {
    const Array<Vertex> followers(graph_.vertices);  // of each root
    cpu::fill(followers.data(), followers.size(), Vertex{0});
    Vertex roots = 0;
    Vertex largest_negated = ~Vertex{1};
    for_each_stretch([&](Vertex first, Vertex last) {
      Vertex most = 0;
      const auto follow = [&](Vertex root, Vertex count) {
        if (count > 0) most = std::max(most, cpu::fetch_add(followers[root], count) + count);
      };
      Vertex own_roots = 0;
      Vertex in_giant = 0;
      Vertex run_root = 0;
      Vertex run = 0;
      for (Vertex vertex = first; vertex < last; ++vertex) {
        const Vertex root = forest_.flatten(vertex);
        own_roots += root == vertex ? 1 : 0;
        in_giant += root != vertex && root == giant ? 1 : 0;
        if (root == vertex || root == giant) continue;
        if (root != run_root) follow(std::exchange(run_root, root), std::exchange(run, 0));
        ++run;
      }
      follow(run_root, run);
      follow(giant, in_giant);
      cpu::fetch_add(roots, own_roots);
      cpu::lower(largest_negated, ~(most + 1));
    });
    return {roots, ~largest_negated};
  }

  const GraphView& graph_;
  Forest forest_;
  const Poll& poll_;
  int threads_;
};

}  // namespace
}  // namespace detail::forests

ComponentTotals components(Context& context, std::span<Vertex> labels, const ComponentOptions& options) {
  const detail::Prepared& graph = context.graph().detail();
  const Vertex vertices = graph.view.vertices;
  if (!labels.empty() && labels.size() != vertices) {
    throw InputError("room for " + std::to_string(labels.size()) + " labels does not match " +
                     std::to_string(vertices) + " vertices");
  }
  if (vertices == 0) return {};
#ifdef BRUSHFIRE_COMPONENTS_ON_GPU
  if (graph.backend == Backend::kGpu) {
    if (options.poll) options.poll();  // once is enough for a job of milliseconds
    return detail::forests::label_on_gpu(context, labels);
  }
#endif
  const Array<Vertex> parents = labels.empty() ? Array<Vertex>(vertices) : Array<Vertex>(labels);
  return detail::forests::CpuLabeller(graph, parents.data(), options.poll).run();
}

Components components(Context& context, const ComponentOptions& options) {
  const Array<Vertex> labels(context.graph().vertices());
  return {components(context, labels.span(), options), labels};
}

}  // namespace brushfire
