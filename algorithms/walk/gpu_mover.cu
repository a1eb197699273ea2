#include <brushfire/algorithms/walk/biased_step.hpp>
#include <brushfire/algorithms/walk/mover.hpp>
#include <brushfire/engine/gpu/executor.cuh>
#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/warp.cuh>

#include <algorithm>
#include <bit>

namespace brushfire::detail::walks {
namespace {

using namespace gpu;

/// One block for each multiprocessor, so that all its walkers share one table.
constexpr unsigned kWalkThreads = 1024;
constexpr unsigned kSlotBytes = sizeof(Vertex) + sizeof(std::uint32_t);

/// A block's counters for the vertices that its walkers reach first, which are likely the busiest. A slot
/// keeps its vertex for a whole leg, and other vertices are counted in global memory. A leg has fewer than
/// 2^32 steps, so no count wraps.
class BlockVisits {
 public:
  /// Takes 2^`bits` slots of dynamic shared memory, and clears them.
  __device__ explicit BlockVisits(unsigned bits)
      : bits_(bits), vertices_(&block_shared<Vertex>()), counts_(vertices_ + (1U << bits)) {
    for (unsigned slot = threadIdx.x; slot < 1U << bits_; slot += blockDim.x) {
      vertices_[slot] = kNoVertex;
      counts_[slot] = 0;
    }
  }

  __device__ void add(Vertex vertex, std::uint64_t* visits) const {
    const unsigned slot = vertex * 2654435761U >> (32 - bits_);
    Vertex holder = vertices_[slot];
    // A held slot never changes, and the atomic settles who gets a free one.
    if (holder == kNoVertex) holder = atomicCAS(&vertices_[slot], kNoVertex, vertex);
    if (holder == vertex) {
      atomicAdd(&counts_[slot], 1);
    } else {
      fetch_add(visits + vertex, 1);
    }
  }

  __device__ void flush(std::uint64_t* visits) const {
    for (unsigned slot = threadIdx.x; slot < 1U << bits_; slot += blockDim.x) {
      if (counts_[slot] != 0) fetch_add(visits + vertices_[slot], counts_[slot]);
    }
  }

 private:
  unsigned bits_;
  Vertex* vertices_;
  std::uint32_t* counts_;
};

/// Counts and records where one walker stands.
class Tracks {
 public:
  __device__ Tracks(const Leg& leg, const BlockVisits& visits, std::uint32_t index)
      : leg_(leg), visits_(visits), trail_(leg.trails.cells != nullptr ? leg.trail(index) : nullptr) {}

  __device__ void stand(Vertex at, std::uint32_t taken) const {
    if (leg_.visits != nullptr) visits_.add(at, leg_.visits);
    if (trail_ != nullptr) trail_[taken] = at;
  }

 private:
  const Leg& leg_;
  const BlockVisits& visits_;
  Vertex* trail_;
};

/// Moves one walker through the leg, and returns the steps it took. At a dead end it comes to `kNoVertex`.
template <bool Plain>
__device__ std::uint32_t move(const Course& course, const Leg& leg, Walker& walker, const Tracks& tracks) {
  const std::uint64_t number = leg.first_walker + walker.index;
  const Vertex source = Plain ? kNoVertex : course.source_of(number);
  for (std::uint32_t taken = 0;;) {
    const PhiloxWords arc_words = course.roll(number, leg.first_step + taken, Purpose::kArc);
    const PhiloxWords restart_words = !Plain && course.restart_below != 0
                                          ? course.roll(number, leg.first_step + taken, Purpose::kRestart)
                                          : PhiloxWords{};
#pragma unroll
    for (unsigned i = 0; i < kBlockSteps; ++i) {
      if (taken == leg.steps || walker.at == course.target) return taken;
      const std::uint64_t arc = course.choose<Plain>(walker.at, number, leg.first_step + taken,
                                                     arc_words.word[i], restart_words.word[i]);
      if (arc == kDeadEnd) {
        walker.at = kNoVertex;
        return taken;
      }
      walker.at = !Plain && arc == kRestart ? source : course.rows.target(arc);
      tracks.stand(walker.at, ++taken);
    }
  }
}

/// The same under a bias, called by the whole warp. A round is one trial for each lane, so that a walker
/// whose arc is kept goes on to its next step while the others try again.
__device__ std::uint32_t move_with_bias(const Course& course, const Leg& leg, Walker& walker,
                                        const Tracks& tracks, bool moving) {
  // An exact step holds the warp up, so lanes gather to take theirs together.
  constexpr unsigned kRoundsToGather = 8;
  const std::uint64_t number = leg.first_walker + walker.index;
  BiasedStep step{};
  bool trying = false;
  std::uint32_t taken = 0;
  for (unsigned round = 0;; ++round) {
    moving = moving && taken != leg.steps && walker.at != course.target;
    if (ballot(moving) == 0) return taken;
    if (moving && !trying) {
      step = BiasedStep(course, walker.previous, walker.at);
      if (step.dead_end()) {
        walker.at = kNoVertex;
        moving = false;
      } else if (course.restarts(number, leg.first_step + taken)) {
        walker = {walker.index, course.source_of(number)};
        tracks.stand(walker.at, ++taken);
      } else {
        trying = true;
      }
    }
    __syncwarp();  // new steps and old ones make their trials together
    if (!trying || (step.out_of_trials() && round % kRoundsToGather != 0)) continue;
    const auto verdict = step.judge(course, step.draw(course, number, leg.first_step + taken));
    const bool near = verdict.open() && has_arc_to(course.rows, step.behind(), verdict.next);
    if (!(near ? verdict.if_near : verdict.if_far)) continue;
    walker = {walker.index, verdict.next, walker.at};
    tracks.stand(walker.at, ++taken);
    trying = false;
  }
}

template <Gait Kind>
__global__ void __launch_bounds__(kWalkThreads, 1)
    run_leg(const __grid_constant__ Course course, Leg leg, unsigned slot_bits, LegTally* tally) {
  const BlockVisits visits(slot_bits);
  __syncthreads();  // the slots are clear
  std::uint32_t steps = 0;
  std::uint32_t arrived = 0;
  for (std::uint32_t place = thread_in_grid(); place - lane() < leg.walkers; place += threads_in_grid()) {
    const bool exists = place < leg.walkers;
    Walker walker = exists ? leg.walker(course, place) : Walker{};
    const Tracks tracks(leg, visits, walker.index);
    if (exists && leg.first_step == 0) tracks.stand(walker.at, 0);
    std::uint32_t taken = 0;
    if constexpr (Kind == Gait::kBiased) {
      taken = move_with_bias(course, leg, walker, tracks, exists);
    } else if (exists) {
      taken = move<Kind == Gait::kPlain>(course, leg, walker, tracks);
    }
    bool walking = false;
    if (exists) {
      if (leg.lengths != nullptr) leg.lengths[walker.index] = leg.first_step + taken;
      steps += taken;
      arrived += walker.at != kNoVertex && walker.at == course.target ? 1 : 0;
      walking = walker.at != kNoVertex && walker.at != course.target;
    }
    const unsigned listed = ballot(walking);
    const std::uint32_t first = from_lane(lane() == 0 ? fetch_add(&tally->walking, __popc(listed)) : 0, 0);
    if (walking) leg.out[first + rank_in(listed)] = walker;
  }
  steps = warp_sum(steps);
  arrived = warp_sum(arrived);
  if (lane() == 0) {
    fetch_add(&tally->steps, steps);
    fetch_add(&tally->arrived, arrived);
  }
  __syncthreads();  // every visit is counted before the flush
  if (leg.visits != nullptr) visits.flush(leg.visits);
}

/// A warp takes a row: one pass for its heaviest weight, and one for the running sum.
__global__ void sum_row_shares(Rows rows, Vertex first, Vertex last, std::uint64_t* running,
                               std::uint64_t* first_bad) {
  for (Vertex vertex = first + thread_in_grid() / kLanes; vertex < last; vertex += warps_in_grid()) {
    const Row row = rows.row(vertex);
    double heaviest = 0;
    for (std::uint64_t arc = row.begin + lane(); arc < row.end(); arc += kLanes) {
      const auto weight = rows.weights.at<double>(arc);
      if (can_weigh_a_walk(weight)) {
        heaviest = fmax(heaviest, weight);
      } else if (arc < peek(first_bad)) {
        fetch_min(first_bad, arc);
      }
    }
    const ShareScale shares(-warp_min(-heaviest), row.count);
    std::uint64_t before = 0;
    for (std::uint64_t arc = row.begin + lane(); arc - lane() < row.end(); arc += kLanes) {
      const std::uint64_t own = arc < row.end() ? shares(rows.weights.at<double>(arc)) : 0;
      const std::uint64_t sum = before + warp_inclusive_sum(own);
      if (arc < row.end()) running[arc] = sum;
      before = from_lane(sum, kLanes - 1);
    }
  }
}

class GpuMover final : public Mover {
 public:
  explicit GpuMover(const DeviceExecutor& executor)
      : scope_(executor.device()),
        executor_(executor),
        stream_(executor.stream()),
        tally_(executor.scratch<LegTally>(1)),
        // The rest of shared memory serves as cache for the rows.
        slot_bits_(std::bit_width(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) * 2 / 3 / kSlotBytes) -
                   1) {}

  [[nodiscard]] Pace pace() const override { return {1 << 22, 1 << 28}; }

  std::uint64_t sum_shares(const Rows& rows, Vertex first, Vertex last, std::uint64_t* running) override {
    std::uint64_t* first_bad = &tally_.data()->steps;
    executor_.fill(first_bad, 0xFF, sizeof(*first_bad));
    launch(sum_row_shares, shape_for(std::uint64_t{last - first} * kLanes), stream_, rows, first, last,
           running, first_bad);
    return stream_.read(first_bad);
  }

  LegTally run(const Course& course, const Leg& leg) override {
    // Without visits to count, all of that memory is cache.
    const unsigned slot_bits = leg.visits != nullptr ? slot_bits_ : 0;
    // A few walkers spread over all multiprocessors, in smaller blocks.
    const unsigned warps = (leg.walkers + kLanes - 1) / kLanes;
    const unsigned grid = std::min(warps, executor_.multiprocessors());
    const unsigned threads = std::min((warps + grid - 1) / grid * kLanes, kWalkThreads);
    const unsigned shared_bytes = kSlotBytes << slot_bits;
    const auto kernel = course.gait() == Gait::kPlain      ? run_leg<Gait::kPlain>
                        : course.gait() == Gait::kUnbiased ? run_leg<Gait::kUnbiased>
                                                           : run_leg<Gait::kBiased>;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(kSlotBytes << slot_bits_)),
          "reserving shared memory");
    stream_.zero(tally_.data(), sizeof(LegTally));
    launch(kernel, {grid, threads, shared_bytes}, stream_, course, leg, slot_bits, tally_.data());
    return stream_.read(tally_.data());
  }

 private:
  static unsigned attribute(cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, current_device()), "describing itself");
    return value;
  }

  DeviceScope scope_;
  const DeviceExecutor& executor_;
  const Stream& stream_;
  Array<LegTally> tally_;
  unsigned slot_bits_;
};

}  // namespace

std::unique_ptr<Mover> make_mover(gpu::DeviceExecutor& executor, const PreparedGraph& /*graph*/,
                                  std::uint64_t /*walkers*/, std::uint64_t /*steps*/) {
  return std::make_unique<GpuMover>(executor);
}

}  // namespace brushfire::detail::walks
