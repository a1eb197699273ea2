#pragma once

#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/touched.hpp>

#include <array>
#include <cstddef>

namespace brushfire::detail::cpu {

/// Offers that wait while their targets' labels are fetched. Relaxing arcs one by one would stall on each
/// label, and mispredict on each comparison. `on_win(vertex, key, arc)` follows every offer that lowers one.
template <class Rule, class OnWin>
class Offers {
 public:
  using Key = typename Rule::Key;

  Offers(const Job<Rule>& job, const RoundPlan& plan, OnWin on_win)
      : rule_(job.rule),
        labels_(job.labels),
        touched_(plan.local ? &job.scratch.touched : nullptr),
        on_win_(on_win) {}

  /// Offers along `row`. Targets from `kMoreArcs` up are padding, and are passed over.
  void add(const Rows& rows, Vertex from, Key key, Row row) {
    for (; row.count > 0; row = row.after(kRun)) {
      const std::uint64_t end = row.begin + std::min(row.count, kRun);
      std::size_t size = size_;
      for (std::uint64_t arc = row.begin; arc < end; ++arc) {
        const Vertex target = rows.target(arc);
        const Vertex to = target < kMoreArcs ? target : from;
        __builtin_prefetch(labels_ + to);
        offers_[size] = {to, rule_.offer(from, key, to, rule_.weight(rows, arc)), arc};
        size += static_cast<std::size_t>(target < kMoreArcs);
      }
      size_ = size;
      if (size >= kCapacity) settle();
    }
  }

  /// A cell's neighbours share a few lines of the cache, so hopeless offers are dropped at once.
  void add(const RasterRows& rows, Vertex from, Key key, Row row) {
    rows.wide ? add_cell<double>(rows, from, key, row) : add_cell<float>(rows, from, key, row);
    if (size_ >= kCapacity) settle();
  }

  void settle() {
    if constexpr (!kOnRaster<Rule>) made_ += size_;
    std::size_t hopeful = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const Offer offer = offers_[i];
      offers_[hopeful] = offer;
      hopeful += static_cast<std::size_t>(offer.key < load(labels_[offer.to]));
    }
    size_ = 0;
    for (std::size_t i = 0; touched_ != nullptr && i < hopeful; ++i) touch(*touched_, offers_[i].to);
    for (std::size_t i = 0; i < hopeful; ++i) {
      if (lower(labels_[offers_[i].to], offers_[i].key))
        on_win_(offers_[i].to, offers_[i].key, offers_[i].arc);
    }
  }

  [[nodiscard]] std::uint64_t made() const { return made_; }

 private:
  static constexpr std::size_t kCapacity = 256;
  static constexpr std::uint32_t kRun = 64;

  struct Offer {
    Vertex to;
    Key key;
    std::uint64_t arc;
  };

  template <class Cost>
  void add_cell(const RasterRows rows, Vertex from, Key key, Row row) {
    const auto* const costs = static_cast<const Cost*>(rows.costs);
    Key* const labels = labels_;
    const double own = costs[from];
    std::size_t size = size_;
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
      const Vertex to = rows.neighbour(arc);
      const double cost = costs[to];
      const bool open = RasterRows::is_open(cost);
      const Key offer =
          rule_.offer(from, key, open ? to : from, Rule::weight(rows, arc, rows.step(arc).weight(own, cost)));
      offers_[size] = {to, offer, arc};
      size += static_cast<std::size_t>(offer < load(labels[to]));
    }
    size_ = size;
    made_ += row.count;
  }

  Rule rule_;
  Key* labels_;
  const Touched* touched_;
  OnWin on_win_;
  std::size_t size_ = 0;
  std::uint64_t made_ = 0;
  std::array<Offer, kCapacity + kRun> offers_;
};

}  // namespace brushfire::detail::cpu
