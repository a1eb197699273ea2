#pragma once

#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/neighbours.hpp>
#include <brushfire/engine/cpu/pull.hpp>
#include <brushfire/engine/cpu/touched.hpp>
#include <brushfire/engine/detail/tight.hpp>

#include <bit>
#include <span>

// Parents, from final labels; detail/tight.hpp has the method.
namespace brushfire::detail::cpu {

template <class Rule>
class Linker {
 public:
  using Key = typename Rule::Key;

  Linker(Job<Rule>& job, const Workspace& workspace, double slack)
      : job_(job),
        parents_(job.scratch.parents),
        linked_(job.scratch.bitmaps.in),
        local_(workspace.local()),
        deterministic_(job.settings.options.deterministic),
        work_((local_ ? workspace.examined() : job.graph.vertices) / 4),
        slack_(slack) {}

  /// Returns whether every reached vertex now has a parent.
  bool run(const Poll& poll) {
    if (job_.settings.monotone) {
      if (deterministic_ || !(kOnRaster<Rule> || job_.graph.in.present())) {
        push_to_higher_keys();
      } else if (pull_from_lower_keys()) {
        return true;
      }
    }
    Tally tally = list_linked();
    std::uint64_t orphans = tally[Tally::kOrphans];
    while (orphans > 0 && tally[Tally::kVertices] > 0) {
      if (poll) poll();
      tally = link_outward(tally[Tally::kVertices]);
      orphans -= tally[Tally::kVertices];
    }
    return orphans == 0;
  }

 private:
  template <class Visit>
  void for_each_reached(Visit visit) const {
    for_each_vertex(job_.scratch.touched, local_, job_.graph.vertices, [&](Vertex vertex) {
      if (job_.labels[vertex] != Rule::kUnreached) visit(vertex);
    });
  }

  [[nodiscard]] bool tight(const RowsOf<Rule>& rows, std::uint64_t arc, Vertex from, Vertex to) const {
    const Key offer = job_.rule.offer(from, job_.labels[from], to, job_.rule.weight(rows, arc));
    return is_tight<Rule>(offer, job_.labels[to], slack_);
  }

  /// The source of a tight arc into `vertex`, or `kNoVertex`.
  [[nodiscard]] Vertex tight_from_lower_key(const Rows& in, Vertex vertex, std::uint32_t /*guess*/) const {
    const Row row = in.row(vertex);
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
      const Vertex from = in.target(arc);
      if (job_.labels[from] < job_.labels[vertex] && tight(in, arc, from, vertex)) return from;
    }
    return kNoVertex;
  }

  /// Routes tend to run side by side, so it first tries the slot that served the last cell, whose bit is
  /// `guess`.
  [[nodiscard]] Vertex tight_from_lower_key(const RasterRows& in, Vertex cell, std::uint32_t& guess) const {
    const Key* const labels = job_.labels;
    const Key key = labels[cell];
    const Row row = in.row(cell);
    const auto is_lower = [&](Vertex from) { return labels[from] < key; };
    Vertex parent = kNoVertex;
    const auto is_parent = [&](Vertex from, const typename Rule::Weight& weight) {
      parent = from;
      return job_.rule.offer(from, labels[from], cell, weight) == key;
    };
    if (guess != 0 && is_lower(in.neighbour(row.begin + std::countr_zero(guess))) &&
        find_in_slots<Rule>(in, row, guess, is_parent) != 0)
      return parent;
    guess = find_in_slots<Rule>(in, row, slots_where(in, row, is_lower), is_parent);
    return guess != 0 ? parent : kNoVertex;
  }

  /// Returns whether every reached vertex found one.
  [[nodiscard]] bool pull_from_lower_keys() const {
    Tally tally = Tally::empty();
    in_parallel(work_, tally, [&](Tally& own) {
      std::uint32_t guess = 0;
      const auto pull = [&](Vertex vertex) {
        Vertex& parent = parents_[vertex];
        if (parent == kNoVertex) parent = tight_from_lower_key(job_.in(), vertex, guess);
        own[Tally::kVertices] += parent == kNoVertex ? 1 : 0;
      };
      if (kOnRaster<Rule> || local_) return for_each_reached(pull);  // a raster is read in order
      const auto reached = [&](Vertex word) {
        return flags_where(job_.labels, job_.graph.vertices, word,
                           [](Key key) { return key != Rule::kUnreached; });
      };
      for_each_flagged(job_, reached, pull);
    });
    return tally[Tally::kVertices] == 0;
  }

  void push_to_higher_keys() const {
    const RowsOf<Rule>& out = job_.out();
    const auto push = [&](Vertex from) {
      const Row row = out.row(from);
      for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
        const Vertex to = out.target(arc);
        if (job_.labels[from] < job_.labels[to] && tight(out, arc, from, to)) lower(parents_[to], from);
      }
    };
    in_team(work_, [&] { for_each_reached(push); });
  }

  /// Queues the vertices that have a parent, and counts those that lack one.
  Tally list_linked() {
    Tally tally = Tally::empty();
    in_parallel(work_, tally, [&](Tally& own) {
      ThreadQueue<Vertex> queue(job_.next_frontier(tally));
      for_each_reached([&](Vertex vertex) {
        linked_[vertex / kWordBits] = 0;
        queue.append_if(parents_[vertex] != kNoVertex, vertex);
        own[Tally::kOrphans] += parents_[vertex] == kNoVertex ? 1 : 0;
      });
    });
    job_.scratch.queues.swap();
    return tally;
  }

  Tally link_outward(std::size_t size) {
    const RowsOf<Rule>& out = job_.out();
    const std::span frontier(job_.scratch.queues.in, size);
    Tally tally = Tally::empty();
    in_parallel(size * 8, tally, [&](Tally& /*own*/) {
      if (deterministic_) {
#pragma omp for
        for (std::size_t i = 0; i < size; ++i) insert(linked_, frontier[i]);
      }
      ThreadQueue<Vertex> next(job_.next_frontier(tally));
      for_each_batch(size, [&](std::size_t first, std::size_t last) {
        for (const Vertex from : frontier.subspan(first, last - first)) {
          const Row row = out.row(from);
          for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
            const Vertex to = out.target(arc);
            const bool open = deterministic_ ? !contains(linked_, to) : load(parents_[to]) == kNoVertex;
            if (open && tight(out, arc, from, to) && adopt(to, from)) next.append(to);
          }
        }
      });
    });
    job_.scratch.queues.swap();
    return tally;
  }

  /// Returns whether this is the vertex's first parent.
  [[nodiscard]] bool adopt(Vertex vertex, Vertex parent) const {
    Vertex none = kNoVertex;
    if (std::atomic_ref(parents_[vertex]).compare_exchange_strong(none, parent)) return true;
    if (deterministic_) lower(parents_[vertex], parent);
    return false;
  }

  Job<Rule>& job_;
  Vertex* parents_;
  Word* linked_;  ///< If deterministic, the vertices that earlier rounds linked.
  bool local_;
  bool deterministic_;
  std::uint64_t work_;
  double slack_;
};

}  // namespace brushfire::detail::cpu
