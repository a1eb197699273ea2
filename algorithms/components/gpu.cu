#include <brushfire/algorithms/components/forest.hpp>
#include <brushfire/algorithms/components/gpu.hpp>
#include <brushfire/engine/gpu/workspace.cuh>
#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/warp.cuh>

#include <algorithm>

namespace brushfire::detail::forests {
namespace {

using namespace gpu;

constexpr unsigned kVertexThreads = 256;
/// A longer row is cut into pieces of this size, so that a hub holds no warp up.
constexpr std::uint32_t kPieceArcs = 1024;

struct Piece {
  const Vertex* targets;
  std::uint32_t count;
  Vertex from;
};

struct Ledger {
  std::uint64_t pieces;
  Vertex giant;
  Vertex roots;
  Vertex giant_followers;
  Vertex most_followers;  ///< Of any other root.
};

__global__ void plant(Forest forest, Rows rows, Vertex vertices) {
  if (thread_in_grid() < vertices) forest.plant(rows, thread_in_grid());
}

__global__ void flatten(Forest forest, Vertex vertices) {
  if (thread_in_grid() < vertices) forest.flatten(thread_in_grid());
}

__global__ void join_early(Forest forest, Rows rows, Vertex vertices) {
  if (thread_in_grid() < vertices) forest.join_early(rows, thread_in_grid());
}

/// One block, with a thread for each voter. It also clears the ledger.
__global__ void elect_giant(Forest forest, Vertex vertices, Ledger* ledger) {
  __shared__ Vertex roots[kVoters];
  __shared__ unsigned long long best;
  roots[threadIdx.x] = forest.parent(voter_vertex(threadIdx.x, vertices));
  if (threadIdx.x == 0) best = 0;
  __syncthreads();
  atomicMax(&best, votes_with(roots, threadIdx.x));
  __syncthreads();
  if (threadIdx.x == 0) *ledger = {.giant = static_cast<Vertex>(best)};
}

/// The lanes share the arcs of their 32 rows evenly, and leave long rows in `pieces`.
__device__ void join_rows(const Forest& forest, const Rows& rows, Row row, Ledger* ledger, Piece* pieces) {
  if (row.count > kPieceArcs) {
    Piece* piece = pieces + fetch_add(&ledger->pieces, (row.count - 1) / kPieceArcs + 1);
    for (; row.count > 0; row = row.after(kPieceArcs))
      *piece++ = {rows.targets + row.begin, min(row.count, kPieceArcs), thread_in_grid()};
  }
  if (ballot(row.count > 0) == 0) return;
  const WarpRuns runs(row.count);
  for (unsigned item = lane(); item - lane() < runs.total(); item += kLanes) {
    const WarpRuns::Place place = runs.find(item);
    const std::uint64_t arc = from_lane(row.begin, place.lane) + place.index;
    if (item < runs.total()) forest.join(thread_in_grid() - lane() + place.lane, rows.target(arc));
  }
}

__global__ void join_late(Forest forest, LateArcs late, Vertex vertices, Ledger* ledger, Piece* pieces) {
  const Vertex vertex = thread_in_grid();
  const bool wanted = vertex < vertices && !(late.skip_giant && forest.parent(vertex) == ledger->giant);
  join_rows(forest, late.out, wanted ? late.out.row(vertex).after(kEarlyArcs) : Row{}, ledger, pieces);
  if (late.in.present()) join_rows(forest, late.in, wanted ? late.in.row(vertex) : Row{}, ledger, pieces);
}

__global__ void join_pieces(Forest forest, const Ledger* ledger, const Piece* pieces) {
  for (std::uint64_t place = warp_in_grid(); place < ledger->pieces; place += warps_in_grid()) {
    const Piece piece = pieces[place];
    for (std::uint32_t i = lane(); i < piece.count; i += kLanes) forest.join(piece.from, piece.targets[i]);
  }
}

/// Counts the roots of a flat forest, and each one's followers. The giant's are counted in registers, and
/// others with one atomic for each root that a warp sees.
__global__ void count(const Vertex* labels, Vertex vertices, Vertex* followers, Ledger* ledger) {
  const Vertex giant = labels[ledger->giant];
  Vertex roots = 0;
  Vertex in_giant = 0;
  Vertex most = 0;
  for (Vertex vertex = thread_in_grid(); vertex - lane() < vertices; vertex += threads_in_grid()) {
    const Vertex root = vertex < vertices ? labels[vertex] : kNoVertex;
    roots += root == vertex ? 1 : 0;
    in_giant += root < vertex && root == giant ? 1 : 0;
    const bool follows_another = root < vertex && root != giant;
    const unsigned following = ballot(follows_another);
    if (!follows_another) continue;
    const unsigned peers = __match_any_sync(following, root);
    const Vertex together = __popc(peers);
    if (rank_in(peers) == 0) most = max(most, fetch_add(followers + root, together) + together);
  }
  roots = warp_sum(roots);
  in_giant = warp_sum(in_giant);
  most = ~warp_min(~most);
  if (lane() != 0) return;
  fetch_add(&ledger->roots, roots);
  fetch_add(&ledger->giant_followers, in_giant);
  atomicMax(&ledger->most_followers, most);
}

template <class T>
std::shared_ptr<T> allocate(std::uint64_t count, const Stream& stream) {
  return std::static_pointer_cast<T>(allocate_device(count * sizeof(T), stream));
}

}  // namespace

ComponentTotals label_on_gpu(Context& context, std::span<Vertex> labels) {
  const Prepared& graph = context.graph().detail();
  const DeviceScope scope(graph.device_number);
  const Stream& stream = static_cast<DeviceWorkspace&>(context.detail()).stream();
  const Vertex vertices = graph.view.vertices;
  // Pieces are more than half full on average, and an arc lies in two rows at most.
  const std::uint64_t most_pieces = graph.profile.arcs * 4 / kPieceArcs;
  const bool in_place = !labels.empty() && context.detail().reaches(labels.data());
  const auto own_parents = in_place ? nullptr : allocate<Vertex>(vertices, stream);
  Vertex* parents = in_place ? labels.data() : own_parents.get();
  // The pieces and the followers take turns in the same memory.
  const auto scratch =
      allocate_device(std::max(most_pieces * sizeof(Piece), vertices * sizeof(Vertex)), stream);
  auto* pieces = static_cast<Piece*>(scratch.get());
  auto* followers = static_cast<Vertex*>(scratch.get());
  const auto ledger = allocate<Ledger>(1, stream);
  const Forest forest(parents);

  // A thread for each vertex, and no grid-stride loop: blocks start in about the order that `flatten` wants.
  const Shape each{(vertices - 1) / kVertexThreads + 1, kVertexThreads};
  launch(plant, each, stream, forest, graph.view.out, vertices);
  launch(flatten, each, stream, forest, vertices);
  launch(join_early, each, stream, forest, graph.view.out, vertices);
  launch(flatten, each, stream, forest, vertices);
  launch(elect_giant, {1, kVoters}, stream, forest, vertices, ledger.get());
  launch(join_late, each, stream, forest, LateArcs(graph.view), vertices, ledger.get(), pieces);
  launch(join_pieces, shape_for(most_pieces * kLanes), stream, forest, ledger.get(), pieces);
  launch(flatten, each, stream, forest, vertices);
  stream.zero(followers, vertices * sizeof(Vertex));
  launch(count, shape_for(vertices / 16), stream, parents, vertices, followers, ledger.get());
  if (!in_place) stream.copy(labels.data(), parents, labels.size_bytes());
  const Ledger totals = stream.read(ledger.get());
  return {totals.roots, std::max(totals.giant_followers, totals.most_followers) + 1};
}

}  // namespace brushfire::detail::forests
