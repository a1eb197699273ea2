#pragma once

#include <brushfire/frontier/double_buffer.hpp>
#include <brushfire/frontier/queue.hpp>

#include <span>

#include "frontier/primitives.hpp"

// One text drives both backends. Include it after the backend's primitives.
namespace brushfire::test {

struct Below {
  Vertex bound;

  BRUSHFIRE_HD bool operator()(Vertex id) const { return id < bound; }
};

struct HighBitsLower {
  BRUSHFIRE_HD bool operator()(Vertex a, Vertex b) const { return a >> 20 < b >> 20; }
};

struct Negate {
  template <class Real>
  BRUSHFIRE_HD Complex<Real> operator()(Complex<Real> value) const {
    return {-value.real, -value.imag};
  }
};

struct ApplyOperand {
  Operation operation;
  std::span<Cells> cells;
  std::span<Cells> operands;  ///< Each is replaced by what its calls return.

  BRUSHFIRE_HD void operator()(std::size_t index) const {
    Cells& cell = cells[index % cells.size()];
    Cells& own = operands[index];
    switch (operation) {
      case Operation::kAdd:
        own.narrow = atomic_add(&cell.narrow, own.narrow);
        own.wide = atomic_add(&cell.wide, own.wide);
        own.integer = atomic_add(&cell.integer, own.integer);
        break;
      case Operation::kAddParts:
        atomic_add_parts(&cell.narrow, own.narrow);
        atomic_add_parts(&cell.wide, own.wide);
        break;
      case Operation::kMultiply:
        own.narrow = atomic_multiply(&cell.narrow, own.narrow);
        own.wide = atomic_multiply(&cell.wide, own.wide);
        break;
      case Operation::kMin:
        own.narrow_keyed.payload = atomic_min(&cell.narrow_keyed, own.narrow_keyed);
        own.wide_keyed.payload = atomic_min(&cell.wide_keyed, own.wide_keyed);
        break;
      case Operation::kNegate:
        atomic_update(&cell.narrow, Negate{});
        atomic_update(&cell.wide, Negate{});
        own.narrow = atomic_read(&cell.narrow);
        own.wide = atomic_read(&cell.wide);
        break;
    }
  }
};

/// `Backend` has a `scratch`, `upload`, `download`, `for_each` and `append_unevenly`.
template <class Backend>
class PrimitivesOn final : public Primitives {
 public:
  std::array<Queued, 2> queue_unevenly(const Ids& ids, std::size_t capacity, BlockShape shape) override {
    const auto sizes = backend_.upload(Offsets(2));
    const std::array memory{blank(2 * capacity, Record(0)), blank(2 * capacity, Record(0))};
    backend_.append_unevenly(backend_.upload(ids), {memory[0].data(), sizes.data(), capacity},
                             {memory[1].data(), sizes.data() + 1, capacity}, shape);
    const Offsets counted = backend_.download(sizes);
    return {Queued{counted[0], backend_.download(memory[0])},
            Queued{counted[1], backend_.download(memory[1])}};
  }

  Ids compact_below(const Ids& ids, Vertex bound, std::size_t room) override {
    const auto out = blank(room, kNoVertex);
    return backend_.download(
        out.first(compact_if(backend_.scratch, backend_.upload(ids), out, Below{bound})));
  }

  Records compact_flagged(const Records& records, const std::vector<std::uint8_t>& flags) override {
    const auto out = blank(records.size(), Record(0));
    return backend_.download(
        out.first(compact(backend_.scratch, backend_.upload(records), backend_.upload(flags), out)));
  }

  Split split(const Ids& keys, std::size_t buckets, Modulo bucket_of) override {
    const auto out = blank(keys.size(), kNoVertex);
    const Offsets offsets = multisplit(backend_.scratch, backend_.upload(keys), out, buckets, bucket_of);
    return {backend_.download(out), {}, offsets};
  }

  Split split(const Ids& keys, const Records& values, std::size_t buckets, Modulo bucket_of) override {
    const auto keys_out = blank(keys.size(), kNoVertex);
    const auto values_out = blank(keys.size(), Record(0));
    const Offsets offsets = multisplit(backend_.scratch, backend_.upload(keys), keys_out,
                                       backend_.upload(values), values_out, buckets, bucket_of);
    return {backend_.download(keys_out), backend_.download(values_out), offsets};
  }

  Ids sort_unique(const Ids& ids) override {
    DoubleBuffer<Vertex> keys = buffers(ids);
    radix_sort(backend_.scratch, keys, ids.size());
    const std::size_t runs = unique(backend_.scratch, keys, ids.size());
    return backend_.download(std::span(keys.in, runs));
  }

  Pairs<Vertex> sort(const Pairs<Vertex>& pairs, BitRange bits) override {
    return sort_in<Order::kAscending>(pairs, bits);
  }

  Pairs<float> sort_descending(const Pairs<float>& pairs, BitRange bits) override {
    return sort_in<Order::kDescending>(pairs, bits);
  }

  Pairs<Vertex> best_by_key(const Pairs<Vertex>& pairs) override {
    DoubleBuffer<Vertex> keys = buffers(pairs.keys);
    DoubleBuffer<Vertex> values = buffers(pairs.values);
    radix_sort(backend_.scratch, keys, values, pairs.keys.size());
    const std::size_t runs =
        brushfire::best_by_key(backend_.scratch, keys, values, pairs.keys.size(), HighBitsLower{});
    return {backend_.download(std::span(keys.in, runs)), backend_.download(std::span(values.in, runs))};
  }

  Applied apply(Operation operation, const std::vector<Cells>& cells,
                const std::vector<Cells>& operands) override {
    const ApplyOperand work{operation, backend_.upload(cells), backend_.upload(operands)};
    backend_.for_each(operands.size(), work);
    return {backend_.download(work.cells), backend_.download(work.operands)};
  }

  void misuse(Misuse misuse) override {
    const auto ids = blank(10, Vertex{0});
    DoubleBuffer<Vertex> lone{ids.data(), nullptr};
    if (misuse == Misuse::kSplitInPlace)
      multisplit(backend_.scratch, ids.first(6), ids.last(6), 2, Modulo{2});
    if (misuse == Misuse::kShortOutput) multisplit(backend_.scratch, ids.first(6), ids.last(4), 2, Modulo{2});
    if (misuse == Misuse::kCompactInPlace) compact_if(backend_.scratch, ids, ids, Below{1});
    if (misuse == Misuse::kNullSpare) radix_sort(backend_.scratch, lone, ids.size());
  }

  [[nodiscard]] std::size_t scratch_bytes() const override { return backend_.scratch.bytes(); }

 private:
  template <class T>
  std::span<T> blank(std::size_t count, T filler) {
    return backend_.upload(std::vector<T>(count, filler));
  }

  template <class T>
  DoubleBuffer<T> buffers(const std::vector<T>& items) {
    return {backend_.upload(items).data(), blank(items.size(), T{}).data()};
  }

  template <Order Direction, class Key>
  Pairs<Key> sort_in(const Pairs<Key>& pairs, BitRange bits) {
    const std::size_t count = pairs.keys.size();
    DoubleBuffer<Key> keys = buffers(pairs.keys);
    DoubleBuffer<Vertex> values = buffers(pairs.values);
    radix_sort<Direction>(backend_.scratch, keys, values, count, bits);
    return {backend_.download(std::span(keys.in, count)), backend_.download(std::span(values.in, count))};
  }

  Backend backend_;
};

}  // namespace brushfire::test
