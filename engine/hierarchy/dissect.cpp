// Nested dissection in rounds. Each round cuts every part that is left, on all threads.
#include <brushfire/engine/hierarchy/budget.hpp>
#include <brushfire/engine/hierarchy/order.hpp>
#include <brushfire/engine/hierarchy/partitioner.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <exception>
#include <limits>
#include <mutex>
#include <numeric>

namespace brushfire::detail::hierarchy {
namespace {

/// Parts up to this size are ordered by degree.
constexpr Vertex kLeafVertices = 64;
/// The separators of larger parts lie on the way of many queries, so the best of several is taken.
constexpr Vertex kChoosyVertices = 1024;
constexpr std::array kImbalances{400, 200, 600, 500};
constexpr int kTries = kImbalances.size();
/// What METIS holds while it coarsens a graph.
constexpr std::uint64_t kPartitionerBytesPerArc = 64;

/// A connected part, which takes the places from `first` on in the order.
struct Part {
  Skeleton graph;
  std::vector<Vertex> vertices;  ///< Their numbers in the whole graph.
  std::size_t first = 0;
  std::vector<Side> sides{};
  double cost = std::numeric_limits<double>::infinity();  ///< Of `sides`.
};

/// Small separators win, unless they cut little off.
double cost_of(const std::vector<Side>& sides) {
  const auto count = [&](Side side) { return static_cast<double>(std::ranges::count(sides, side)); };
  const double separator = count(Side::kSeparator);
  if (separator == 0) return std::numeric_limits<double>::infinity();
  return separator / ((count(Side::kLeft) + 1) * (count(Side::kRight) + 1));
}

/// Runs `task` for each index, until one throws.
template <class Task>
void share_tasks(std::size_t count, std::uint64_t work, const Task& task) {
  std::exception_ptr failure;
  std::atomic<bool> failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(cpu::threads_for(work))
  for (std::size_t index = 0; index < count; ++index) {
    try {
      if (!failed) task(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

class Dissection {
 public:
  Dissection(const Skeleton& graph, std::span<Vertex> order, const Budget& budget)
      : whole_(graph), order_(order), budget_(budget) {
    Part all{graph, std::vector<Vertex>(graph.vertices()), 0, std::vector(order.size(), Side::kLeft)};
    std::iota(all.vertices.begin(), all.vertices.end(), 0);
    divide(all);
  }

  void run(const BuildProgress& progress) {
    const std::size_t total = work_left();
    while (!parts_.empty()) {
      progress(total - std::min(total, work_left()), total);
      std::vector<Part> parts = std::exchange(parts_, {});
      std::ranges::sort(parts, {},
                        [](const Part& part) { return std::pair(~part.vertices.size(), part.first); });
      choose_separators(parts);
      share_tasks(parts.size(), order_.size(),
                  [&](std::size_t index) { divide(std::exchange(parts[index], {})); });
    }
  }

 private:
  /// Each vertex counts once for each cut that it has yet to see.
  [[nodiscard]] std::size_t work_left() const {
    std::size_t work = 0;
    for (const Part& part : parts_)
      work += part.vertices.size() * std::bit_width(part.vertices.size() / kLeafVertices);
    return work;
  }

  void choose_separators(std::vector<Part>& parts) {
    std::vector<std::pair<Part*, int>> tries;
    for (Part& part : parts) {
      part.sides.assign(part.vertices.size(), Side::kSeparator);  // stands where no cut is found
      const int count = part.vertices.size() > kChoosyVertices ? kTries : 1;
      for (int attempt = 0; attempt < count; ++attempt) tries.emplace_back(&part, attempt);
    }
    share_tasks(tries.size(), 16 * order_.size(), [&](std::size_t index) {
      const auto [part, attempt] = tries[index];
      std::vector<Side> sides = find_separator(part->graph, kImbalances[attempt], attempt + 1);
      budget_.check_separator(static_cast<std::uint64_t>(std::ranges::count(sides, Side::kSeparator)));
      const double cost = cost_of(sides);
      const std::scoped_lock lock(mutex_);
      if (cost >= part->cost) return;
      part->cost = cost;
      part->sides = std::move(sides);
    });
  }

  /// Places the separator last, and makes a part of each component of the rest.
  void divide(const Part& part) {
    std::size_t first = part.first;
    std::size_t end = first + part.vertices.size();
    std::vector<Vertex> numbers(part.vertices.size(), kNoVertex);
    for (Vertex root = 0; root < numbers.size(); ++root) {
      if (part.sides[root] == Side::kSeparator) {
        order_[--end] = part.vertices[root];
      } else if (numbers[root] == kNoVertex) {
        Part component = component_of(part, root, numbers);
        component.first = first;
        first += component.vertices.size();
        settle(std::move(component));
      }
    }
  }

  static Part component_of(const Part& part, Vertex root, std::vector<Vertex>& numbers) {
    Part component{{}, {root}};
    numbers[root] = 0;
    for (std::size_t next = 0; next < component.vertices.size(); ++next) {
      for (const Vertex neighbour : part.graph.row(component.vertices[next])) {
        if (part.sides[neighbour] == Side::kSeparator) continue;
        if (numbers[neighbour] == kNoVertex) {
          numbers[neighbour] = static_cast<Vertex>(component.vertices.size());
          component.vertices.push_back(neighbour);
        }
        component.graph.neighbours.push_back(numbers[neighbour]);
      }
      component.graph.end_row();
    }
    for (Vertex& vertex : component.vertices) vertex = part.vertices[vertex];
    return component;
  }

  void settle(Part part) {
    if (part.vertices.size() > kLeafVertices) {
      const std::scoped_lock lock(mutex_);
      return parts_.push_back(std::move(part));
    }
    const std::span<Vertex> places = order_.subspan(part.first, part.vertices.size());
    std::ranges::copy(part.vertices, places.begin());
    order_by_degree(whole_, places);
  }

  const Skeleton& whole_;
  std::span<Vertex> order_;
  const Budget& budget_;
  std::mutex mutex_;
  std::vector<Part> parts_;
};

}  // namespace

std::vector<Vertex> dissect(Skeleton graph, const BuildProgress& progress) {
  require_partitioner();
  const Budget budget(graph.vertices());
  budget.check_arcs(graph.neighbours.size() / 2);
  std::vector<Vertex> order;
  order.reserve(graph.vertices());
  const std::vector<Vertex> former = peel(graph, order);
  require_host_room(kPartitionerBytesPerArc * graph.neighbours.size() * std::min(threads(), kTries));
  order.resize(order.size() + former.size());
  const std::span<Vertex> rest = std::span(order).last(former.size());
  Dissection(graph, rest, budget).run(progress);
  for (Vertex& vertex : rest) vertex = former[vertex];
  return order;
}

}  // namespace brushfire::detail::hierarchy
