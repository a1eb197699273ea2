#pragma once

#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/neighbours.hpp>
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
        promises_(job.rule.traits().promises),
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
    Key* const labels = labels_;
    const Key least = least_offer(rule_, promises_, from, key);
    std::size_t size = size_;
    const std::uint32_t slots = slots_where(rows, row, [&](Vertex to) { return least < load(labels[to]); });
    find_in_slots<Rule>(rows, row, slots, [&](Vertex to, const typename Rule::Weight& weight) {
      const Key offer = rule_.offer(from, key, to, weight);
      offers_[size] = {to, offer, 0};
      size += static_cast<std::size_t>(offer < load(labels[to]));
      return false;
    });
    size_ = size;
    made_ += row.count;
    if (size_ >= kCapacity) settle();
  }

  void settle() {
    const std::size_t hopeful = kOnRaster<Rule> ? size_ : drop_hopeless();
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

  /// Returns how many offers are left.
  std::size_t drop_hopeless() {
    made_ += size_;
    std::size_t hopeful = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const Offer offer = offers_[i];
      offers_[hopeful] = offer;
      hopeful += static_cast<std::size_t>(offer.key < load(labels_[offer.to]));
    }
    return hopeful;
  }

  Rule rule_;
  Key* labels_;
  const Touched* touched_;
  Promises promises_;
  OnWin on_win_;
  std::size_t size_ = 0;
  std::uint64_t made_ = 0;
  std::array<Offer, kCapacity + kRun> offers_;
};

}  // namespace brushfire::detail::cpu
