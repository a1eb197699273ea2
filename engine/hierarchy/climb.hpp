#pragma once

#include <brushfire/engine/hierarchy/metric.hpp>

#include <algorithm>
#include <vector>

// Searches on one CPU thread. A shortest path goes up and then down, so a search visits only the ancestors of
// its start, in their order, and needs no queue. Its labels go by depth, and so fit the first cache.
namespace brushfire::detail::hierarchy {

/// Offers the labels of a vertex's ancestors the steps from it.
template <class Length>
void step_up(const Steps<Length>& steps, Vertex rank, Length label, Length* labels) {
  for (std::uint32_t step = steps.first[rank], end = steps.first[rank + 1]; step < end; ++step) {
    Length& above = labels[steps.depths[step]];
    above = relaxed(above, label, steps.lengths[step]);
  }
}

/// One search, which moves up an ancestor at a time.
template <class Length>
class Climb {
 public:
  /// `labels` has room for the hierarchy's height.
  Climb(const HierarchyView& hierarchy, const Steps<Length>& steps, Vertex start, Length* labels)
      : rank(start),
        depth(hierarchy.depth[start]),
        parent_(hierarchy.parent),
        steps_(steps),
        labels_(labels) {
    std::fill_n(labels, depth, kNoPath<Length>);
    labels[depth] = 0;
  }

  [[nodiscard]] Length label() const { return labels_[depth]; }

  /// Paths that are no shorter than `bound` are dropped.
  void advance(Length bound = kNoPath<Length>) {
    if (label() < bound) step_up(steps_, rank, label(), labels_);
    // The guess lets the next loads start before the parent's has ended.
    if (const Vertex parent = parent_[rank]; parent != ++rank) [[unlikely]] {
      rank = parent;
    }
    --depth;
  }

  Vertex rank;  ///< `kNoVertex` past the root.
  std::uint32_t depth;

 private:
  const Vertex* parent_;
  Steps<Length> steps_;
  Length* labels_;
};

template <class Length>
struct Meeting {
  Length distance = kNoPath<Length>;
  Vertex top = kNoVertex;  ///< The highest rank on the path.
};

/// The shortest path between two ranks. `ahead` and `behind` get the labels of the searches from each.
template <class Length>
Meeting<Length> meet(const HierarchyView& hierarchy, const MetricOf<Length>& metric, Vertex source,
                     Vertex target, Length* ahead, Length* behind) {
  Climb<Length> up(hierarchy, metric.steps(false), source, ahead);
  Climb<Length> down(hierarchy, metric.steps(true), target, behind);
  while (up.rank != down.rank) up.rank < down.rank ? up.advance() : down.advance();
  Meeting<Length> best;
  while (up.rank != kNoVertex) {
    if (const Length distance = relaxed(best.distance, up.label(), down.label()); distance < best.distance)
      best = {distance, up.rank};
    up.advance(best.distance);
    down.advance(best.distance);
  }
  return best;
}

/// The calling thread's own room for the labels of two searches.
template <class Length>
Length* labels_of_thread(std::uint32_t height) {
  thread_local std::vector<Length> labels;
  if (labels.size() < std::size_t{2} * height) labels.resize(std::size_t{2} * height);
  return labels.data();
}

}  // namespace brushfire::detail::hierarchy
