#pragma once

#include <brushfire/engine/detail/prepared.hpp>
#include <brushfire/engine/detail/progress.hpp>
#include <brushfire/frontier/double_buffer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace brushfire::detail {

/// The arrays of one traversal, in its backend's memory.
struct Scratch {
  void* labels = nullptr;
  Vertex* parents = nullptr;  ///< Null unless they are wanted.
  DoubleBuffer<Vertex> queues;
  std::uint64_t queue_capacity = 0;
  /// By hops, the visited set and its state a round ago. By weight, the marks of the two queues.
  DoubleBuffer<Word> bitmaps;
  DoubleBuffer<void> piles;

  // Only for staged rounds.
  DoubleBuffer<Vertex> far;
  Word* far_marks = nullptr;
  Word* arc_flags = nullptr;
};

/// What a workspace must know of a rule.
struct RuleTraits {
  bool weighted;
  bool real;
  std::size_t key_bytes;
  std::uint64_t unreached;

  template <class Rule>
  static RuleTraits of() {
    return {Rule::kWeighted, std::is_floating_point_v<typename Rule::Label>, sizeof(typename Rule::Key),
            Rule::kUnreached};
  }
};

/// A context's memory. It grows before a traversal's first round, and is kept for the next traversal.
class Workspace {
 public:
  Workspace(const Prepared& prepared, const Tuning& defaults) : tuning(defaults), prepared_(prepared) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  virtual ~Workspace() = default;

  /// Checks the arguments, makes room, and queues the sources with the key 0.
  Progress begin(std::span<const Vertex> sources, const Options& options, const RuleTraits& rule);

  virtual void download(void* to, const void* from, std::size_t bytes) const = 0;
  [[nodiscard]] virtual bool holds(std::uint64_t key) const = 0;

  [[nodiscard]] const Prepared& prepared() const { return prepared_; }
  [[nodiscard]] const GraphView& graph() const { return prepared_.view; }
  [[nodiscard]] const Scratch& scratch() const { return scratch_; }
  [[nodiscard]] const Terms& terms() const { return terms_; }
  [[nodiscard]] std::span<const Vertex> sources() const { return sources_; }
  [[nodiscard]] std::size_t key_bytes() const { return key_bytes_; }
  /// Counts traversals, so that a stale result can be told.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  /// The bits that vertex ids use.
  [[nodiscard]] unsigned vertex_bits() const;

  Tuning tuning;  ///< Tests shrink it, so that small graphs take every path.

 protected:
  struct Buffer {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };

  /// Grows `buffer` to `count` items, dropping its contents if it must.
  template <class T>
  T* reserve(Buffer& buffer, std::size_t count) {
    return static_cast<T*>(reserve_bytes(buffer, count * sizeof(T)));
  }

 private:
  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t bytes) const = 0;
  /// The warps or threads that share a burst.
  [[nodiscard]] virtual unsigned workers() const = 0;
  /// Clears the scratch, and seeds it with the sources.
  virtual void reset() = 0;

  void* reserve_bytes(Buffer& buffer, std::size_t bytes);
  void reserve_scratch();

  const Prepared& prepared_;
  Terms terms_{};
  Scratch scratch_;
  std::vector<Vertex> sources_;
  std::size_t key_bytes_ = 0;
  std::uint64_t serial_ = 0;
  std::uint64_t bytes_ = 0;
  Buffer labels_, parents_, far_marks_, arc_flags_;
  std::array<Buffer, 2> queues_, bitmaps_, piles_, far_;
};

}  // namespace brushfire::detail
