#pragma once

#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/gpu/job.cuh>
#include <brushfire/frontier/gpu/multisplit.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace brushfire::detail::gpu {

/// A context's stream and memory on the GPU.
class DeviceWorkspace final : public Workspace {
 public:
  explicit DeviceWorkspace(const Prepared& prepared);

  /// An upper bound on the memory of a traversal with default options.
  static std::uint64_t bytes_needed(const Profile& graph);

  void download(void* to, const void* from, std::size_t bytes) const override;
  [[nodiscard]] bool holds(std::uint64_t key) const override;

  /// Clears the tallies and the parents, and makes each source its own parent.
  void reset_parents() const;

  /// The shape in which `kernel`'s blocks are all resident.
  Shape resident_shape(const void* kernel, std::size_t shared_bytes);

  [[nodiscard]] const Stream& stream() const { return stream_; }
  [[nodiscard]] Tally* tallies() const { return static_cast<Tally*>(tallies_.memory.get()); }
  [[nodiscard]] Chunk* chunks() const { return static_cast<Chunk*>(chunks_.memory.get()); }
  [[nodiscard]] Round* trace() const {
    return terms().options.trace ? static_cast<Round*>(trace_.memory.get()) : nullptr;
  }
  /// Pinned memory, where a resident kernel leaves its progress.
  [[nodiscard]] Progress* mailbox() const { return static_cast<Progress*>(mailbox_.get()); }
  [[nodiscard]] MultisplitScratch* multisplit_scratch() const {
    return static_cast<MultisplitScratch*>(multisplit_.memory.get());
  }
  [[nodiscard]] std::span<std::byte> sort_scratch() const {
    return {static_cast<std::byte*>(sort_.memory.get()), sort_.bytes};
  }

 private:
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override;
  [[nodiscard]] unsigned workers() const override { return blocks_ * kBlockWarps; }
  void reset() override;

  /// Fills the arrays of `arrays` that are not null, and seeds them with the sources.
  void fill_and_seed(const Scratch& arrays) const;

  Stream stream_;
  unsigned blocks_;
  std::vector<const void*> checked_kernels_;
  std::shared_ptr<void> mailbox_;
  Buffer pinned_sources_;
  Buffer tallies_, chunks_, trace_, multisplit_, sort_;
};

}  // namespace brushfire::detail::gpu
