#pragma once

#include <brushfire/frontier/atomics.hpp>
#include <brushfire/frontier/order.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

// The public primitives of one backend, from host vectors to host vectors. They stand apart from their tests
// so that GoogleTest is compiled once, and not by nvcc.
namespace brushfire::test {

using Ids = std::vector<Vertex>;
using Offsets = std::vector<std::uint64_t>;

/// Trivially copyable and no more: its size is odd, and it has no default constructor.
struct Record {
  BRUSHFIRE_HD explicit Record(Vertex number) : id(number), twice(2 * number), inverse(~number) {}
  bool operator==(const Record&) const = default;

  Vertex id;
  Vertex twice;
  Vertex inverse;
};
using Records = std::vector<Record>;

/// The bucket `key % modulus + shift`, which need not be in range.
struct Modulo {
  std::uint32_t modulus;
  std::int32_t shift = 0;

  BRUSHFIRE_HD std::int64_t operator()(Vertex key) const { return std::int64_t{key % modulus} + shift; }
};

struct Split {
  Ids keys;
  Records values;
  Offsets offsets;
};

template <class Key>
struct Pairs {
  std::vector<Key> keys;
  Ids values;

  bool operator==(const Pairs&) const = default;
};

struct Queued {
  std::uint64_t size;
  Records memory;  ///< Twice the capacity, and `Record(0)` where nothing was written.
};

/// One of each kind of atomic cell.
struct Cells {
  Complex<float> narrow{};
  Complex<double> wide{};
  Keyed<float, Vertex> narrow_keyed{};
  Keyed<double, Vertex> wide_keyed{};
  std::int64_t integer = 0;
};

enum class Operation { kAdd, kAddParts, kMultiply, kMin, kNegate };

struct Applied {
  std::vector<Cells> cells;
  /// For each operand, the values before; for a minimum, payloads that say whether it won.
  std::vector<Cells> returned;
};

using BlockShape = std::array<unsigned, 3>;

enum class Misuse { kSplitInPlace, kShortOutput, kCompactInPlace, kNullSpare };

class Primitives {
 public:
  virtual ~Primitives() = default;

  /// Appends each id as often as its remainder by 3, so that callers diverge, to the queue of its parity.
  virtual std::array<Queued, 2> queue_unevenly(const Ids& ids, std::size_t capacity, BlockShape shape) = 0;

  virtual Ids compact_below(const Ids& ids, Vertex bound, std::size_t room) = 0;
  virtual Records compact_flagged(const Records& records, const std::vector<std::uint8_t>& flags) = 0;

  virtual Split split(const Ids& keys, std::size_t buckets, Modulo bucket_of) = 0;
  virtual Split split(const Ids& keys, const Records& values, std::size_t buckets, Modulo bucket_of) = 0;

  virtual Ids sort_unique(const Ids& keys) = 0;
  virtual Pairs<Vertex> sort(const Pairs<Vertex>& pairs, BitRange bits) = 0;
  virtual Pairs<float> sort_descending(const Pairs<float>& pairs, BitRange bits) = 0;
  /// Values are compared without their low 20 bits, so that ties can be told apart.
  virtual Pairs<Vertex> best_by_key(const Pairs<Vertex>& pairs) = 0;

  /// Applies operand i to cell `i % cells.size()`, all at once.
  virtual Applied apply(Operation operation, const std::vector<Cells>& cells,
                        const std::vector<Cells>& operands) = 0;

  virtual void misuse(Misuse misuse) = 0;
  [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;
};

std::unique_ptr<Primitives> cpu_primitives();
std::unique_ptr<Primitives> gpu_primitives();

// What only the GPU has.
namespace on_gpu {

/// One thread for each operand, which fill whole blocks. All update one cell through the block's forms.
Cells apply_by_block(Operation operation, const Cells& cell, const std::vector<Cells>& operands,
                     BlockShape shape);

/// For each cell, a launch of 1,000 threads in which every fourth multiplies `narrow` by i, and so comes late
/// to the next update. In that, all add 1 to `wide`, or else offer `wide_keyed` their distance from 617.25.
std::vector<Cells> apply_in_waves(Operation operation, const std::vector<Cells>& cells);

/// Queues a multisplit, and waits afterwards.
Offsets split_async(const Ids& keys, std::size_t buckets, Modulo bucket_of, std::size_t offsets);

/// Gives the GPU a `std::vector`, which some machines let it reach.
Ids compact_host_memory(const Ids& ids, Vertex bound);

}  // namespace on_gpu
}  // namespace brushfire::test
