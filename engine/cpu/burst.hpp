#pragma once

#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/offers.hpp>
#include <brushfire/engine/detail/rule.hpp>
#include <brushfire/engine/schedule/bursts.hpp>
#include <brushfire/frontier/cpu/compaction.hpp>
#include <brushfire/frontier/cpu/multisplit.hpp>
#include <brushfire/frontier/queue.hpp>

#include <array>

namespace brushfire::detail::cpu {

/// One thread's part in a burst's round. Entries inside the window go round its own ring; all others are
/// spilled to the next worklist.
template <class Rule>
class LocalSearch {
 public:
  using Key = typename Rule::Key;
  using Item = Entry<Key>;

  LocalSearch(const Job<Rule>& job, const RoundPlan& plan, Tally& shared, Tally& own)
      : job_(job),
        high_(static_cast<Key>(plan.window.high)),
        last_kept_(static_cast<Key>(std::min<std::uint64_t>(plan.horizon - 1, Rule::kUnreached))),
        has_hubs_(job.settings.graph.max_degree > kCpuHubArcs),
        shared_(shared),
        own_(own),
        spilled_({static_cast<Item*>(job.scratch.worklists.out), &shared[Tally::kVertices],
                  job.settings.worklist_capacity}),
        offers_(job, plan, Keep{this}) {}

  /// Takes the calling thread's share of `size` entries, and follows what they lead to.
  template <class EntryAt>
  void search(std::size_t size, EntryAt entry_at) {
    const Share share = share_of(size);
    // A long row may be expanded again in each step, and the budget is looked at only between rounds.
    const std::uint64_t most_arcs = job_.settings.graph.arcs / 2;
    for (std::size_t next = share.begin; next < share.end;) {
      for (; next < share.end && tail_ - head_ < kIntake; ++next) take(entry_at(next));
      for (auto steps = job_.settings.burst_steps; steps > 0 && head_ != tail_ && offers_.made() <= most_arcs;
           --steps)
        step();
      for (; head_ != tail_; ++head_) spill(ring_[head_ % kRing]);
    }
  }

  /// Called by the whole team, once all searches are over.
  void expand_hubs() {
    high_ = 0;
    for (std::size_t i = 0; i < shared_[Tally::kChunks]; ++i) {
      const Vertex hub = job_.scratch.queues.out[i];
      offers_.add(job_.out(), hub, load(job_.labels[hub]), share_of_row(job_.out().row(hub)));
    }
    offers_.settle();
  }

  /// Called by the whole team: lists the vertices from `first` up to the horizon, and finds the least key
  /// beyond.
  void recall(Key first) {
    Key beyond = Rule::kUnreached;
    const auto recalled = [&](Key key) {
      beyond = std::min<Key>(beyond, key | (Key{0} - static_cast<Key>(key <= last_kept_)));
      return (key >= first) & (key <= last_kept_);
    };
    const Share share = share_of(job_.graph.words());
    for (std::size_t word = share.begin; word < share.end; ++word) {
      for_each_bit(word, flags_where(job_.labels, job_.graph.vertices, word, recalled),
                   [&](std::uint64_t vertex) {
                     spill({static_cast<Vertex>(vertex), job_.labels[vertex]});
                   });
    }
    lower_field(own_, Tally::kLeastDeferred, beyond);
  }

  void report() {
    own_[Tally::kExamined] = offers_.made();
    own_[Tally::kDeferred] = deferred_;
    own_[Tally::kLeast] = least_;
  }

 private:
  static constexpr std::size_t kRing = 4096;
  /// Few enough that rows are still in the nearest cache when their turn comes.
  static constexpr std::size_t kIntake = 4 * kBatch;

  struct Keep {
    LocalSearch* search;
    void operator()(Vertex vertex, Key key, std::uint64_t /*arc*/) const { search->keep({vertex, key}); }
  };

  [[nodiscard]] bool is_hub(Vertex vertex) const {
    return has_hubs_ && job_.out().row(vertex).count > kCpuHubArcs;
  }

  /// A hub is set aside only from the worklist, where it has one live entry: so each is listed once.
  void take(Item item) {
    if (item.vertex >= job_.graph.first_ghost) return;
    if (!is_hub(item.vertex) || item.key >= high_) {
      __builtin_prefetch(job_.labels + (item.key < high_ ? item.vertex : 0));
      keep(item);
    } else if (load(job_.labels[item.vertex]) == item.key) {
      job_.scratch.queues.out[fetch_add(shared_[Tally::kChunks], std::uint64_t{1})] = item.vertex;
      fetch_add(shared_[Tally::kArcs], std::uint64_t{job_.out().row(item.vertex).count});
      lower_field(own_, Tally::kLeastDeferred, item.key);
    }
  }

  [[gnu::always_inline]] void prefetch_row(Vertex vertex) const {
    const GraphView& graph = job_.graph;
    if (graph.fixed_shift != 0) {
      job_.prefetch_arcs(graph.fixed, graph.fixed_row(vertex).begin);
    } else {
      __builtin_prefetch(graph.out.offset_address(vertex));
    }
  }

  /// Near and far are about equally likely, so neither is a branch.
  void keep(Item item) {
    const bool near =
        (item.key < high_) & (item.vertex < job_.graph.first_ghost) & (tail_ - head_ < kRing - 1);
    if constexpr (!kOnRaster<Rule>) prefetch_row(item.vertex & (Vertex{0} - static_cast<Vertex>(near)));
    ring_[tail_ % kRing] = item;
    tail_ += static_cast<std::size_t>(near);
    deferred_ += static_cast<std::uint64_t>(!near);
    least_ = std::min<Key>(least_, item.key | (Key{0} - static_cast<Key>(near)));
    spilled_.append_if(!near & (item.key <= last_kept_), item);
  }

  void spill(Item item) {
    least_ = std::min(least_, item.key);
    spilled_.append(item);
  }

  void step() {
    const bool fixed = job_.graph.fixed_shift != 0;
    std::array<Item, kBatch> live;
    std::size_t size = 0;
    for (const std::size_t last = std::min(tail_, head_ + kBatch); head_ != last; ++head_) {
      const Item item = ring_[head_ % kRing];
      live[size] = item;
      size += static_cast<std::size_t>(load(job_.labels[item.vertex]) == item.key);
      if (!fixed && !kOnRaster<Rule>) job_.prefetch_arcs(job_.out(), job_.out().row(item.vertex).begin);
    }
    // A whole batch of cells has more neighbours than the nearest cache holds, so they are fetched a few
    // ahead.
    constexpr std::size_t kAhead = kOnRaster<Rule> ? 4 : 0;
    for (std::size_t i = 0; i < size + kAhead; ++i) {
      if (kOnRaster<Rule> && i < size) job_.prefetch_arcs(job_.out(), job_.out().row(live[i].vertex).begin);
      if (i + 1 > kAhead) expand(live[i - kAhead], fixed);
    }
    offers_.settle();
  }

  void expand(Item item, [[maybe_unused]] bool fixed) {
    if constexpr (!kOnRaster<Rule>) {
      const GraphView& graph = job_.graph;
      const Row slots = graph.fixed_row(item.vertex);
      if (fixed && graph.fixed.target(slots.end() - 1) != kMoreArcs)
        return offers_.add(graph.fixed, item.vertex, item.key, slots);
      if (is_hub(item.vertex)) return spill(item);
    }
    offers_.add(job_.out(), item.vertex, item.key, job_.out().row(item.vertex));
  }

  const Job<Rule>& job_;
  Key high_;
  Key last_kept_;  ///< Just short of the horizon.
  bool has_hubs_;
  Tally& shared_;
  Tally& own_;
  Key least_ = ~Key{0};
  std::uint64_t deferred_ = 0;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  ThreadQueue<Item> spilled_;
  Offers<Rule, Keep> offers_;
  std::array<Item, kRing> ring_;
};

/// Groups the worklist by the high bits of its ids. Where near ids are near vertices, each thread then keeps
/// to one region, whose labels stay in its own cache.
template <class Item>
void group_by_region(DoubleBuffer<void>& worklists, std::size_t size, unsigned vertex_bits) {
  constexpr unsigned kRegionBits = 9;
  const unsigned shift = std::max(vertex_bits, kRegionBits) - kRegionBits;
  multisplit<1U << kRegionBits>(static_cast<const Item*>(worklists.in), size,
                                static_cast<Item*>(worklists.out),
                                [shift](const Item& item) { return item.vertex >> shift; });
  worklists.swap();
}

template <class Rule>
Tally burst(Job<Rule>& job, const RoundPlan& plan, Progress& progress, unsigned vertex_bits) {
  using Item = Entry<typename Rule::Key>;
  const std::size_t size = progress.vertices;
  if (plan.from == FrontierForm::kWorklist && size > kBatch) {
    group_by_region<Item>(job.scratch.worklists, size, vertex_bits);
    ++progress.calls.multisplit;
  }
  // The worklists may share the queues' memory.
  if (plan.from != FrontierForm::kWorklist && job.scratch.worklists.out == job.scratch.queues.in)
    job.scratch.worklists.swap();
  Tally tally = Tally::empty();
  // An entry leads to many more, so even a short worklist is worth a team, unless the whole traversal is
  // small.
  const std::uint64_t work =
      plan.recalls() ? job.graph.vertices / 8 : std::min(size * 128, progress.examined + progress.arcs);
  in_parallel(std::min(job.settings.graph.arcs / 16, std::max(work, job.settings.graph.max_degree)), tally,
              [&](Tally& own) {
                LocalSearch<Rule> search(job, plan, tally, own);
                search.search(size, [&](std::size_t i) {
                  if (plan.from == FrontierForm::kWorklist)
                    return static_cast<const Item*>(job.scratch.worklists.in)[i];
                  return Item{job.scratch.queues.in[i], load(job.labels[job.scratch.queues.in[i]])};
                });
                if (plan.recalls()) search.recall(static_cast<typename Rule::Key>(plan.recall_from));
                if (job.settings.graph.max_degree > kCpuHubArcs) {
#pragma omp barrier
                  if (!hubs_end_burst(tally[Tally::kArcs], job.settings)) search.expand_hubs();
                }
                search.report();
              });
  job.scratch.worklists.swap();
  return tally;
}

}  // namespace brushfire::detail::cpu
