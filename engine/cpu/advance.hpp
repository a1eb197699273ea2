#pragma once

#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/touched.hpp>
#include <brushfire/frontier/queue.hpp>

#include <atomic>

namespace brushfire::detail::cpu {

/// One round of `advance`: visits each arc of the frontier once.
template <class Rule>
Tally advance(Job<Rule>& job, const RoundPlan& plan, const Progress& progress) {
  const RowsOf<Rule>& rows = job.out();
  const auto round = static_cast<typename Rule::Key>(plan.window.high);
  const Vertex* frontier = job.scratch.queues.in;
  RowSharing sharing;
  Tally tally = Tally::empty();
  in_parallel(progress.vertices + progress.arcs, tally, [&](Tally& own) {
    ThreadQueue<Vertex> next(job.next_frontier(tally));
    const auto expand = [&](Vertex from, Row row) {
      own[Tally::kExamined] += row.count;
      for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
        const Vertex to = rows.target(arc);
        if (!job.rule.visit(from, to, job.rule.weight(rows, arc)) || load(job.labels[to]) == round ||
            std::atomic_ref(job.labels[to]).exchange(round, std::memory_order_relaxed) == round) {
          continue;
        }
        if (plan.local) touch(job.scratch.touched, to);
        own[Tally::kArcs] += rows.row(to).count;
        next.append(to);
      }
    };
    sharing.for_each(
        progress.vertices,
        [&](std::size_t i) {
          return VertexRow{frontier[i], rows.row(frontier[i])};
        },
        expand);
  });
  job.scratch.queues.swap();
  return tally;
}

}  // namespace brushfire::detail::cpu
