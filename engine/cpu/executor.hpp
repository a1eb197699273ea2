#pragma once

#include <brushfire/engine/cpu/sharing.hpp>
#include <brushfire/engine/cpu/touched.hpp>
#include <brushfire/engine/executor/executor.hpp>
#include <brushfire/engine/executor/ranges.hpp>
#include <brushfire/frontier/multisplit.hpp>
#include <brushfire/frontier/queue.hpp>

#include <algorithm>
#include <cstdint>
#include <mutex>

namespace brushfire::detail::cpu {

/// What one thread's share of a pass writes to.
template <class Total, class Item>
struct HostSink {
  Total total;
  ThreadQueue<Item>& queue;

  /// Bodies are marked for both backends, so nvcc wants this to be, though no kernel gets such a sink.
  BRUSHFIRE_HD void append([[maybe_unused]] const Item& item) {
#ifndef __CUDA_ARCH__
    queue.append(item);
#endif
  }
};

/// The CPU's threads. Every call has ended when it returns.
class HostExecutor final : public Executor {
 public:
  [[nodiscard]] bool on_host() const override { return true; }
  [[nodiscard]] std::shared_ptr<void> allocate_bytes(std::size_t bytes, Memory kind) const override;
  [[nodiscard]] bool reaches(const void* /*address*/) const override { return true; }
  void send(void* to, const void* from, std::size_t bytes) const override;
  void fill(void* memory, std::uint8_t byte, std::size_t bytes) const override;
  void wait() const override {}
  void sum_in_place(std::uint32_t* counts, std::uint64_t size) const override;
  void sum_in_place(std::uint64_t* counts, std::uint64_t size) const override;
  void sort_rows(const Rows& rows, Vertex vertices, std::uint64_t arcs, std::size_t key_bytes,
                 const SortColumns& from, const SortColumns& to) const override;
  Rows transpose(const Rows& rows, Vertex vertices, std::uint64_t arcs, Holdings& holdings) override;

  template <class Body>
  void launch_each(const Indices& range, const Body& body) const {
    for_each_slice(range.count, [&](std::uint64_t begin, std::uint64_t end) {
      if (threads_for(range.work) == 1) return run_indices(begin, end, body);
      cpu::in_team(range.work, [&] { share_indices(range, begin, end, body); });
    });
  }

  template <class Range, class Body, class Total, class Combine, class Item>
  Total fold(const Range& range, const Body& body, const Folding<Total, Combine, Item>& folding) const {
    Total total = folding.identity;
    List<Item> none;
    List<Item>& list = folding.list != nullptr ? *folding.list : none;
    std::mutex mutex;
    for_each_part(range, body, [&](std::uint64_t work, auto share) {
      cpu::in_team(work, [&] {
        ThreadQueue<Item> queue({list.items, &list.size, list.capacity});
        HostSink<Total, Item> sink{folding.identity, queue};
        share(sink);
        if constexpr (kIsSomething<Total>) {
          const std::scoped_lock lock(mutex);
          total = folding.combine(total, sink.total);
        }
      });
    });
    return total;
  }

  template <class BucketOf>
  std::vector<std::uint64_t> split(std::span<const Vertex> in, std::span<Vertex> out, std::size_t buckets,
                                   const BucketOf& bucket_of) {
    return brushfire::multisplit(scratch_, in, out, buckets, bucket_of);
  }

 private:
  /// Cuts a long pass into slices, and polls before each. Without a poll they would only add barriers.
  template <class Run>
  void for_each_slice(std::uint64_t count, Run run) const {
    const std::uint64_t slice = poll != nullptr && *poll ? kItemsBetweenPolls : count;
    for (std::uint64_t begin = 0; begin < count; begin += slice) {
      check_in();
      run(begin, std::min(begin + slice, count));
    }
  }

  /// A body with `wanted(index)` names what should be fetched ahead for that index.
  template <class Body, class... Sink>
  static void run_indices(std::uint64_t begin, std::uint64_t end, const Body& shared, Sink&... sink) {
    constexpr std::uint64_t kAhead = 16;
    const Body body = shared;  // so that no store can be taken to change it
    for (std::uint64_t index = begin; index < end; ++index) {
      if constexpr (requires { body.wanted(index).begin(); }) {
        for (const void* line : body.wanted(std::min(index + kAhead, end - 1))) __builtin_prefetch(line);
      }
      body(index, sink...);
    }
  }

  /// Called by the whole team.
  template <class Body, class... Sink>
  static void share_indices(const Indices& range, std::uint64_t begin, std::uint64_t end, const Body& body,
                            Sink&... sink) {
    const auto threads = static_cast<std::uint64_t>(omp_get_num_threads());
    // A stream's items cost alike, so each thread may take its whole share at once.
    const std::uint64_t run = range.work < range.count
                                  ? std::min((end - begin) / threads + 1, kLongestStream)
                                  : std::clamp<std::uint64_t>((end - begin) / (16 * threads), 1, kLongestRun);
#pragma omp for schedule(monotonic : dynamic) nowait
    for (std::uint64_t first = begin; first < end; first += run)
      run_indices(first, std::min(first + run, end), body, sink...);
  }

  // Each calls `in_team(work, share)` for each part of a range. The whole team then calls `share(sink)`.

  template <class Body, class InTeam>
  void for_each_part(const Indices& range, const Body& body, InTeam in_team) const {
    for_each_slice(range.count, [&](std::uint64_t begin, std::uint64_t end) {
      in_team(range.work, [&](auto& sink) { share_indices(range, begin, end, body, sink); });
    });
  }

  template <class Body, class InTeam>
  static void for_each_part(const TouchedVertices& range, const Body& body, InTeam in_team) {
    in_team(range.work, [&](auto& sink) {
      for_each_vertex(range.touched, range.local, range.vertices,
                      [body, &sink](Vertex vertex) { body(vertex, sink); });
    });
  }

  template <class Body, class InTeam>
  void for_each_part(const RowArcs& range, const Body& body, InTeam in_team) const {
    if (range.empty()) return;
    for_each_slice(range.sources.size, [&](std::uint64_t begin, std::uint64_t end) {
      RowSharing sharing;
      in_team(count_work(range, begin, end), [&](auto& sink) {
        // What is captured by value stays in registers across the body's atomics.
        const auto row_at = [range, body, begin](std::size_t i) {
          const Vertex vertex = range.sources[begin + i];
          return VertexRow{vertex, range.row(vertex, body)};
        };
        sharing.for_each(end - begin, row_at, [rows = range.rows, body, &sink](Vertex from, Row row) {
          for (std::uint64_t arc = row.begin; arc < row.end(); ++arc)
            body(rows, arc, from, rows.target(arc), sink);
        });
      });
    });
  }

  /// Once the work is worth a team, the other rows are taken to be like those counted.
  static std::uint64_t count_work(const RowArcs& range, std::uint64_t begin, std::uint64_t end) {
    std::uint64_t arcs = 0;
    std::uint64_t next = begin;
    for (; next < end && arcs + (next - begin) < kSerialWork; ++next)
      arcs += range.rows.row(range.sources[next]).count;
    return (end - begin) + arcs + (next == end ? 0 : arcs / (next - begin) * (end - next));
  }

  CpuScratch scratch_;
};

}  // namespace brushfire::detail::cpu
