#pragma once

#include <brushfire/algorithms/walk.hpp>
#include <brushfire/algorithms/walk/course.hpp>
#include <brushfire/engine/executor/executor.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

// What a backend does for a walk. The host takes the walkers in batches, and a batch in legs of some steps.
// Between legs it polls, and the walkers that have stopped are gone from the list.
namespace brushfire::detail::walks {

struct Walker {
  std::uint32_t index;  ///< In its batch.
  Vertex at;
  Vertex previous = kNoVertex;  ///< Only biased walks keep it.
};

/// Where a batch writes its walks, a row for each walker.
struct Trails {
  Vertex* cells = nullptr;                ///< Null if they are not wanted.
  const std::uint64_t* starts = nullptr;  ///< Of the rows; null if they are `stride` apart.
  std::uint64_t stride = 0;
  bool rolling = false;  ///< Each leg writes over the one before.
};

/// All pointers are to the backend's memory.
struct Leg {
  std::uint64_t first_walker = 0;  ///< Of the batch.
  std::uint32_t walkers = 0;       ///< Those still walking.
  std::uint64_t* visits = nullptr;
  std::uint64_t* lengths = nullptr;  ///< The steps that each walker has taken. Either may be null.
  Trails trails{};

  std::uint64_t first_step = 0;  ///< A multiple of `kBlockSteps`.
  std::uint32_t steps = 0;
  const Walker* in = nullptr;  ///< Not read by the first leg, in which all stand on their sources.
  Walker* out = nullptr;

  [[nodiscard]] BRUSHFIRE_HD Walker walker(const Course& course, std::uint32_t place) const {
    return first_step == 0 ? Walker{place, course.source_of(first_walker + place)} : in[place];
  }

  /// The cell for where a walker stands as this leg begins.
  [[nodiscard]] BRUSHFIRE_HD Vertex* trail(std::uint32_t index) const {
    const std::uint64_t start = trails.starts != nullptr ? trails.starts[index] : index * trails.stride;
    return trails.cells + start + (trails.rolling ? 0 : first_step);
  }
};

struct LegTally {
  std::uint64_t steps = 0;
  std::uint32_t arrived = 0;
  std::uint32_t walking = 0;  ///< Those listed in `Leg::out`.
};

struct Pace {
  std::uint32_t batch_walkers;
  std::uint64_t leg_steps;  ///< Of all walkers together: some tens of milliseconds at most.
};

class Mover {
 public:
  virtual ~Mover() = default;

  [[nodiscard]] virtual Pace pace() const = 0;
  /// Writes `Course::running_shares` for the vertices from `first` up to `last`. Returns the first of their
  /// arcs whose weight no walk can use, or `kNoArc`.
  virtual std::uint64_t sum_shares(const Rows& rows, Vertex first, Vertex last, std::uint64_t* running) = 0;

  /// May hold visits back until `settle`.
  virtual LegTally run(const Course& course, const Leg& leg) = 0;
  virtual void settle(std::uint64_t* /*visits*/) {}
};

std::unique_ptr<Mover> make_mover(cpu::HostExecutor& executor, const PreparedGraph& graph,
                                  std::uint64_t walkers, std::uint64_t steps);
std::unique_ptr<Mover> make_mover(gpu::DeviceExecutor& executor, const PreparedGraph& graph,
                                  std::uint64_t walkers, std::uint64_t steps);

}  // namespace brushfire::detail::walks
