#pragma once

#include <brushfire/engine/batch/job.hpp>
#include <brushfire/engine/batch/serial_loads.hpp>
#include <brushfire/engine/cpu/heap.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

// A search for one thread, with no atomics: Dijkstra's algorithm, or by hops a queue. It lists the vertices
// as it settles them, and afterwards resets only those.
namespace brushfire::detail::batch {

template <class Rule>
class OrderedSearch final : public SerialSearch {
  using Key = typename Rule::Key;

 public:
  OrderedSearch(const Job& job, const AnySearcher& searcher, const Rule& rule, Poll poll)
      : job_(job),
        searcher_(searcher),
        rule_(rule),
        poll_(std::move(poll)),
        limit_(static_cast<Key>(job.limit(searcher))),
        keys_(job.graph.vertices),
        order_(job.graph.vertices + std::size_t{1}) {
    std::ranges::fill(keys_, Rule::kUnreached);
  }

  Finished search(std::size_t row) override {
    reset();
    targets_ = {job_.columns.targets_of(row),
                job_.columns.targets != nullptr ? job_.columns.entries(row) : 0};
    lacking_ = job_.asked.nearest;
    bound_ = limit_;
    const auto start = static_cast<Key>(searcher_.traits.start);
    keys_[job_.sources[row]] = start;
    if constexpr (Rule::kWeighted) {
      heap_.push({job_.sources[row], start});
      settle_by_weight();
    } else {
      order_[size_++] = job_.sources[row];
      if constexpr (kOnRaster<Rule>) {
        settle_by_hops();
      } else {
        job_.asked.loads ? settle_by_levels() : settle_by_hops();
      }
    }

    Finished found = job_.found(searcher_, row, 1);
    found.keys = keys_.data();
    found.extent = {bound_, size_};
    found.lists = order_.data();
    found.list_capacity = size_;
    found.note_longest_list(size_);
    found.saturated = keys_[order_[size_ - 1]] == searcher_.ceiling;
    return found;
  }

  void carry(const Finished& found) override {
    std::span<Vertex> reached = order_.span().first(size_);
    while (keys_[reached.back()] > found.extent.bound) reached = reached.first(reached.size() - 1);
    if constexpr (Rule::kWeighted && !kOnRaster<Rule>)
      tight_.list_all(keys_.data(), found.extent.bound, reached, job_.asked.loads->split);
    poll_();
    if (!loads_) loads_.emplace(job_);
    loads_->carry(found, reached, tight_.listed());
  }

  void flush() override {
    if (loads_) loads_->flush();
  }

 private:
  void reset() {
    for (; !heap_.empty(); heap_.pop()) keys_[heap_.top().vertex] = Rule::kUnreached;
    if (size_ > keys_.size() / 8) {
      std::ranges::fill(keys_, Rule::kUnreached);
    } else {
      for (const Vertex vertex : order_.span().first(size_)) keys_[vertex] = Rule::kUnreached;
    }
    size_ = 0;
  }

  /// All keys up to that of `vertex` are final. Lowers the bound to it if those are enough.
  void note_settled(Vertex vertex, Key key) {
    if (++since_poll_ == kSettledBetweenPolls) {
      since_poll_ = 0;
      poll_();
    }
    if (lacking_ > 0 && job_.columns.has(vertex) && --lacking_ == 0) bound_ = key;
    if (job_.columns.targets == nullptr) return;
    while (!targets_.empty() && keys_[targets_.front()] <= key) targets_ = targets_.subspan(1);
    if (targets_.empty()) bound_ = key;
  }

  void settle_by_weight() {
    const RowsOf<Rule> rows = rows_for(rule_, job_.graph.out);
    const Rule rule = rule_;
    Key* const keys = keys_.data();
    while (!heap_.empty() && heap_.top().key <= bound_) {
      const auto [from, key] = heap_.top();
      heap_.pop();
      if (keys[from] < key) continue;
      order_[size_++] = from;
      note_settled(from, key);
      const Row row = rows.row(from);
      for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
        const Vertex to = rows.target(arc);
        const Key offer = rule.offer(from, key, to, Rule::weight(rows, arc));
        if (offer >= keys[to] || offer > bound_) continue;
        keys[to] = offer;
        if constexpr (!kOnRaster<Rule>) __builtin_prefetch(rows.targets + rows.offset(to));
        heap_.push({to, offer});
      }
    }
  }

  void settle_by_hops() {
    const RowsOf<Rule> rows = rows_for(rule_, job_.graph.out);
    const Rule rule = rule_;
    Key* const keys = keys_.data();
    Vertex* const order = order_.data();
    std::size_t size = size_;
    for (std::size_t next = 0; next < size; ++next) {
      const Vertex from = order[next];
      const Key key = keys[from];
      size_ = size;
      note_settled(from, key);
      if (key >= bound_) break;
      const Row row = rows.row(from);
      for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
        const Vertex to = rows.target(arc);
        const Key offer = rule.offer(from, key, to, Rule::weight(rows, arc));
        if (offer >= keys[to]) continue;
        keys[to] = offer;
        order[size++] = to;
      }
    }
    size_ = size;
  }

  /// The same, listing the tight arcs on the way.
  void settle_by_levels() {
    Key* const keys = keys_.data();
    Vertex* const order = order_.data();
    tight_.clear();
    for (std::size_t begin = 0; begin < size_;) {
      const std::span<const Vertex> level(order + begin, order + size_);
      const Key key = keys[level.front()];
      for (const Vertex vertex : level) note_settled(vertex, key);
      if (key >= bound_) return;
      std::size_t size = begin = size_;
      for (const TightArc& arc : tight_.list_level(keys, level)) {
        order[size] = arc.to;
        size += std::exchange(keys[arc.to], key + 1) == Rule::kUnreached ? 1 : 0;
      }
      size_ = size;
    }
  }

  const Job& job_;
  const AnySearcher& searcher_;
  Rule rule_;
  Poll poll_;
  Key limit_;
  Array<Key> keys_;
  Array<Vertex> order_;
  std::size_t size_ = 0;
  cpu::Heap<Entry<Key>> heap_;
  std::span<const Vertex> targets_;  ///< From the first that is not settled.
  std::uint64_t lacking_ = 0;        ///< Of the nearest targets.
  Key bound_ = 0;
  std::uint32_t since_poll_ = 0;
  TightArcs<Rule> tight_{job_, rule_};
  std::optional<SerialLoads> loads_;
};

}  // namespace brushfire::detail::batch
