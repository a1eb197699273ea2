#pragma once

#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/pull.hpp>
#include <brushfire/engine/cpu/refill.hpp>

#include <span>

// Parents, from final labels. An arc is tight if it offers exactly its target's key. A tight arc from a lower
// key can close no cycle, so a vertex takes the first it finds. Those that have only tight arcs from their
// own key, of weight zero or lost to rounding, are then found by a search outward from the rest.
namespace brushfire::detail::cpu {

/// Returns whether every reached vertex now has a parent.
template <class Rule>
bool link_to_lower_keys(const Job<Rule>& job) {
  using Key = typename Rule::Key;
  const Rows& in = job.graph.in;
  Tally tally = Tally::empty();
  in_parallel(job.graph.vertices / 4, tally, [&](Tally& own) {
    const auto reached = [&](Vertex word) {
      return flags_where(job.labels, job.graph.vertices, word,
                         [](Key key) { return key != Rule::kUnreached; });
    };
    for_each_flagged(job, reached, [&](Vertex vertex) {
      const Row row = in.row(vertex);
      const Key key = job.labels[vertex];
      Vertex& parent = job.scratch.parents[vertex];
      for (std::uint64_t arc = row.begin; arc < row.end() && parent == kNoVertex; ++arc) {
        const Vertex from = in.target(arc);
        if (job.labels[from] < key &&
            job.rule.offer(from, job.labels[from], vertex, job.rule.weight(in, arc)) == key) {
          parent = from;
        }
      }
      own[Tally::kVertices] += parent == kNoVertex ? 1 : 0;
    });
  });
  return tally[Tally::kVertices] == 0;
}

template <class Rule>
Tally link_outward(Job<Rule>& job, std::size_t size) {
  const Rows& out = job.graph.out;
  Tally tally = Tally::empty();
  in_parallel(size * 8, tally, [&](Tally& /*own*/) {
    ThreadQueue<Vertex> linked(job.next_frontier(tally));
    for_each_batch(size, [&](std::size_t first, std::size_t last) {
      for (const Vertex from : std::span(job.scratch.queues.in + first, last - first)) {
        const Row row = out.row(from);
        for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
          const Vertex to = out.target(arc);
          Vertex none = kNoVertex;
          if (load(job.scratch.parents[to]) == none && job.labels[to] != Rule::kUnreached &&
              job.rule.offer(from, job.labels[from], to, job.rule.weight(out, arc)) == job.labels[to] &&
              std::atomic_ref(job.scratch.parents[to]).compare_exchange_strong(none, from)) {
            linked.append(to);
          }
        }
      }
    });
  });
  job.scratch.queues.swap();
  return tally;
}

template <class Rule>
void link_parents(Job<Rule>& job, std::span<const Vertex> sources) {
  Vertex* parents = job.scratch.parents;
  fill(parents, job.graph.vertices, kNoVertex);
  for (const Vertex source : sources) parents[source] = source;
  if (job.graph.in.present() && link_to_lower_keys(job)) return;
  Tally tally = refill_from_flags(job, Turn{}, [&](std::uint64_t word, Tally& /*own*/) {
    return flags_where(parents, job.graph.vertices, word, [](Vertex parent) { return parent != kNoVertex; });
  });
  while (tally[Tally::kVertices] > 0) tally = link_outward(job, tally[Tally::kVertices]);
}

}  // namespace brushfire::detail::cpu
