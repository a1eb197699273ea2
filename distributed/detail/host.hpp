#pragma once

#include <brushfire/distributed/detail/border.hpp>
#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/frontier/cpu/atomics.hpp>
#include <brushfire/frontier/multisplit.hpp>
#include <brushfire/frontier/queue.hpp>

#include <cstring>

namespace brushfire::detail::mpi {

/// Runs the passes of an exchange on the CPU's threads. `Device` does the same on a GPU.
class Host {
 public:
  /// What one thread's share of a pass writes to.
  template <class Item>
  class Sink {
   public:
    Sink(const Queue<Item>& queue, Tally& own) : queue_(queue), own_(own) {}

    void append(const Item& item) { queue_.append(item); }
    void add(Tally::Field field, std::uint64_t count) { own_[field] += count; }
    void note_least(std::uint64_t key) { cpu::lower_field(own_, Tally::kLeast, key); }
    template <class Key>
    static bool lower(Key* cell, Key key) {
      return cpu::lower(*cell, key);
    }
    static bool insert(Word* bitmap, Vertex vertex) { return cpu::insert(bitmap, vertex); }
    template <class T>
    static void store(T* cell, T value) {
      cpu::store(*cell, value);
    }

   private:
    ThreadQueue<Item> queue_;
    Tally& own_;
  };

  /// Runs body(index, sink) below `count`. The tally's `kVertices` is the list's new size.
  template <class Item, class Body>
  static Tally tally(std::uint64_t count, const Body& body, const List<Item>& list) {
    constexpr std::size_t kAhead = 16;
    constexpr std::size_t kRun = 2048;
    alignas(64) Tally total = Tally::empty();
    total[Tally::kVertices] = list.size;
    cpu::in_parallel(count, total, [&](Tally& own) {
      const Body own_body = body;  // so that no store can be taken to change it
      Sink<Item> sink({list.items, &total[Tally::kVertices], list.capacity}, own);
#pragma omp for schedule(dynamic) nowait
      for (std::size_t first = 0; first < count; first += kRun) {
        for (std::size_t index = first, end = std::min(first + kRun, count); index < end; ++index) {
          if constexpr (requires { body.wanted(index); }) {
            for (const void* line : own_body.wanted(std::min(index + kAhead, end - 1)))
              __builtin_prefetch(line);
          }
          own_body(index, sink);
        }
      }
    });
    return total;
  }

  /// For a body that lists and counts nothing.
  template <class Body>
  static void each(std::uint64_t count, const Body& body) {
    tally(count, body, List<Vertex>{});
  }

  template <class BucketOf>
  Starts split(std::span<const Vertex> in, Vertex* out, std::size_t buckets, const BucketOf& bucket_of) {
    return brushfire::multisplit(scratch_, in, std::span(out, in.size()), buckets, bucket_of);
  }

  static std::shared_ptr<void> allocate(std::size_t bytes) { return allocate_host(bytes, 1); }
  template <class T>
  static Array<const T> adopt(const Array<const T>& on_host) {
    return on_host;
  }
  static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  static void reserve_transit(std::size_t /*bytes*/) {}
  static Starts exchange(Group& group, const void* from, const Starts& outgoing, void* to,
                         std::size_t item_bytes) {
    return group.exchange(from, outgoing, to, item_bytes);
  }

 private:
  CpuScratch scratch_;
};

}  // namespace brushfire::detail::mpi
