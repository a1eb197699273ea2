#pragma once

#include <brushfire/engine/cpu/heap.hpp>
#include <brushfire/engine/cpu/neighbours.hpp>
#include <brushfire/engine/detail/host_loop.hpp>
#include <brushfire/engine/detail/tarjan.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <ranges>
#include <span>
#include <vector>

namespace brushfire::detail::cpu {

/// The ordered step: one thread takes over the labels as they stand, in an order that repeats no work. It
/// needs no frontier, since a vertex that has nothing to offer does no harm. The rows and labels lie in host
/// memory.
template <class Rule>
class OrderedSearch {
 public:
  using Key = typename Rule::Key;

  OrderedSearch(const Rule& rule, const RowsOf<Rule>& rows, std::span<Key> labels, const OrderedPlan& plan)
      : rule_(rule), rows_(rows), labels_(labels), plan_(plan) {}

  /// The tally has the arcs examined, and the least key that is still to be expanded.
  Tally run([[maybe_unused]] bool monotone) {
    Tally tally = Tally::empty();
    if constexpr (kOnRaster<Rule>) {
      tally[Tally::kLeast] = by_key();
    } else {
      tally[Tally::kLeast] = monotone ? by_key() : by_component();
    }
    tally[Tally::kExamined] = examined_;
    return tally;
  }

 private:
  [[nodiscard]] Vertex vertices() const { return static_cast<Vertex>(labels_.size()); }
  [[nodiscard]] std::uint64_t work() const { return expanded_ + examined_; }

  /// Calls `lowered(vertex, key)` for each label that `from` improves.
  template <class Lowered>
  void expand(Vertex from, Lowered lowered) {
    const Key key = labels_[from];
    const Row row = rows_.row(from);
    const auto relax = [&](Vertex to, const typename Rule::Weight& weight) {
      const Key offer = rule_.offer(from, key, to, weight);
      if (offer < labels_[to]) lowered(to, labels_[to] = offer);
      return false;
    };
    if constexpr (kOnRaster<Rule>) {
      find_in_slots<Rule>(rows_, row, slots_where(rows_, row, [&](Vertex to) { return key < labels_[to]; }),
                          relax);
    } else {
      for (std::uint64_t arc = row.begin; arc < row.end(); ++arc)
        relax(rows_.target(arc), rule_.weight(rows_, arc));
    }
    count(row);
  }

  [[nodiscard]] bool improves_any(Vertex from) {
    const Key key = labels_[from];
    const Row row = rows_.row(from);
    bool improves = false;
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
      const Vertex to = rows_.target(arc);
      improves |= rule_.offer(from, key, to, rule_.weight(rows_, arc)) < labels_[to];
    }
    count(row);
    return improves;
  }

  void count(Row row) {
    examined_ += row.count;
    if (++expanded_ + examined_ < next_poll_) return;
    next_poll_ = work() + kItemsBetweenPolls / 4;
    if (plan_.poll) plan_.poll();
  }

  /// Dijkstra's algorithm. Its heap starts with the vertices that can improve a label, which are usually few.
  std::uint64_t by_key() {
    Heap<Entry<Key>> heap;
    const auto push = [&](Vertex vertex, Key key) { heap.push({vertex, key}); };
    for (Vertex vertex = 0; vertex < vertices(); ++vertex) {
      const Key key = labels_[vertex];
      if (key >= plan_.floor && key <= plan_.limit && key != Rule::kUnreached && improves_any(vertex))
        push(vertex, key);
    }
    for (const std::uint64_t end = work() + plan_.quota; !heap.empty();) {
      const Entry<Key> next = heap.top();
      if (next.key > plan_.limit || (work() > end && heap.size() > kThinFrontier)) return next.key;
      heap.pop();
      if (next.key == labels_[next.vertex]) expand(next.vertex, push);
    }
    return Tally::neutral(Tally::kLeast);
  }

  /// Where labels can improve along an arc, the strong components go in topological order, and each is
  /// corrected by Bellman and Ford's method. A graph without cycles so takes one pass.
  std::uint64_t by_component() {
    std::vector<Vertex> order;  // the last component first
    std::vector<Vertex> starts;
    Tarjan tarjan(vertices(), std::views::iota(Vertex{0}, vertices()));
    const auto arcs_of = [&](Vertex vertex) {
      if (plan_.poll && ++entered_ % (kItemsBetweenPolls / 16) == 0) plan_.poll();
      return std::span(rows_.targets + rows_.offset(vertex), rows_.row(vertex).count);
    };
    for (Vertex root = 0; root < vertices(); ++root) {
      if (labels_[root] == Rule::kUnreached) continue;
      tarjan.search(root, arcs_of, [&](std::span<const Vertex> component) {
        starts.push_back(static_cast<Vertex>(order.size()));
        order.insert(order.end(), component.rbegin(), component.rend());
      });
    }
    idle_.resize(vertices());
    for (; !starts.empty(); order.resize(starts.back()), starts.pop_back()) {
      if (correct(std::span(order).subspan(starts.back()))) continue;
      const auto label_of = [&](Vertex vertex) { return labels_[vertex]; };
      return std::ranges::min(order | std::views::transform(label_of));
    }
    return Tally::neutral(Tally::kLeast);
  }

  /// Returns false if repeats use up the quota. No arc leads back to an earlier component, so of the vertices
  /// that were expanded only this one's can be improved.
  bool correct(std::span<const Vertex> component) {
    const auto again = [&](Vertex vertex, Key /*key*/) {
      if (idle_[vertex] != 0) repeats_.push_back(vertex);
      idle_[vertex] = 0;
    };
    const auto take = [&](Vertex vertex) {
      idle_[vertex] = 1;
      if (labels_[vertex] != Rule::kUnreached) expand(vertex, again);
    };
    for (std::size_t place = component.size(); place-- > 0;) take(component[place]);
    for (; !repeats_.empty(); repeats_.pop_front()) {
      const std::uint64_t before = work();
      take(repeats_.front());
      if ((repeated_ += work() - before) > plan_.quota) return false;
    }
    return true;
  }

  Rule rule_;
  RowsOf<Rule> rows_;
  std::span<Key> labels_;
  const OrderedPlan& plan_;
  std::uint64_t expanded_ = 0;
  std::uint64_t examined_ = 0;
  std::uint64_t next_poll_ = kItemsBetweenPolls / 4;

  // By component.
  std::vector<std::uint8_t> idle_;  ///< Expanded, and not improved since.
  std::deque<Vertex> repeats_;
  std::uint64_t repeated_ = 0;
  std::uint64_t entered_ = 0;
};

}  // namespace brushfire::detail::cpu
