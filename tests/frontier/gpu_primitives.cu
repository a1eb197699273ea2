#include <brushfire/frontier/atomics.cuh>
#include <brushfire/frontier/compact.cuh>
#include <brushfire/frontier/multisplit.cuh>
#include <brushfire/frontier/queue.cuh>
#include <brushfire/frontier/sort.cuh>

#include "frontier/device.cuh"
#include "frontier/primitives_on.hpp"

namespace brushfire::test {
namespace {

using detail::gpu::check;
using detail::gpu::thread_in_any_block;
using detail::gpu::threads_in_any_block;

template <class Work>
__global__ void run_each(std::size_t count, Work work) {
  if (const unsigned index = detail::gpu::thread_in_grid(); index < count) work(index);
}

/// The block's queues are small, so that they fill between flushes.
__global__ void append_in_rounds(std::span<const Vertex> ids, Queue<Record> even, Queue<Record> odd) {
  __shared__ BlockQueue<Record, 50> own[2];
  for (auto& queue : own) queue.start();
  const unsigned tile = 2 * threads_in_any_block();
  for (std::size_t first = blockIdx.x * tile; first < ids.size(); first += gridDim.x * tile) {
    for (std::size_t i = first + thread_in_any_block(); i < std::min(first + tile, ids.size());
         i += tile / 2) {
      const Vertex id = ids[i];
      for (unsigned copy = 0; copy < id % 3; ++copy) own[id % 2].append(Record(id), id % 2 == 0 ? even : odd);
    }
    own[0].flush(even);
    own[1].flush(odd);
  }
}

__global__ void apply_blockwise(Operation operation, Cells* cell, const Cells* operands) {
  const Cells own = operands[blockIdx.x * threads_in_any_block() + thread_in_any_block()];
  if (operation == Operation::kAdd) {
    block_atomic_add(&cell->narrow, own.narrow);
    block_atomic_add(&cell->wide, own.wide);
    block_atomic_add(&cell->integer, own.integer);
  } else if (operation == Operation::kAddParts) {
    block_atomic_add_parts(&cell->narrow, own.narrow);
    block_atomic_add_parts(&cell->wide, own.wide);
  } else if (operation == Operation::kMultiply) {
    block_atomic_multiply(&cell->narrow, own.narrow);
    block_atomic_multiply(&cell->wide, own.wide);
  } else {
    block_atomic_min(&cell->narrow_keyed, own.narrow_keyed);
    block_atomic_min(&cell->wide_keyed, own.wide_keyed);
  }
}

template <Operation Last>
__global__ void apply_after_a_delay(Cells* cell) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread % 4 == 0) atomic_multiply(&cell->narrow, {0, 1});
  if constexpr (Last == Operation::kAdd) {
    atomic_add(&cell->wide, {1, 0});
  } else {
    atomic_min(&cell->wide_keyed, {fabs(thread - 617.25), thread});
  }
}

struct Gpu : Device {
  template <class Work>
  void for_each(std::size_t count, const Work& work) {
    detail::gpu::launch(run_each<Work>, {static_cast<unsigned>(count / 256 + 1), 256}, stream, count, work);
  }

  void append_unevenly(std::span<const Vertex> ids, const Queue<Record>& even, const Queue<Record>& odd,
                       BlockShape shape) {
    append_in_rounds<<<3, dim3(shape[0], shape[1], shape[2]), 0, stream>>>(ids, even, odd);
    check(cudaGetLastError(), "launching a kernel");
  }

  GpuScratch scratch{stream};
};

}  // namespace

std::unique_ptr<Primitives> gpu_primitives() { return std::make_unique<PrimitivesOn<Gpu>>(); }

Cells on_gpu::apply_by_block(Operation operation, const Cells& cell, const std::vector<Cells>& operands,
                             BlockShape shape) {
  Gpu gpu;
  const std::span<Cells> result = gpu.upload(std::vector{cell});
  const auto blocks = static_cast<unsigned>(operands.size() / (shape[0] * shape[1] * shape[2]));
  apply_blockwise<<<blocks, dim3(shape[0], shape[1], shape[2]), 0, gpu.stream>>>(operation, result.data(),
                                                                                 gpu.upload(operands).data());
  check(cudaGetLastError(), "launching a kernel");
  return gpu.download(result).front();
}

std::vector<Cells> on_gpu::apply_in_waves(Operation operation, const std::vector<Cells>& cells) {
  Gpu gpu;
  const auto kernel = operation == Operation::kAdd ? apply_after_a_delay<Operation::kAdd>
                                                   : apply_after_a_delay<Operation::kMin>;
  const std::span<Cells> results = gpu.upload(cells);
  for (Cells& cell : results) detail::gpu::launch(kernel, {10, 100}, gpu.stream, &cell);
  return gpu.download(results);
}

Offsets on_gpu::split_async(const Ids& keys, std::size_t buckets, Modulo bucket_of, std::size_t offsets) {
  Gpu gpu;
  const std::span<std::uint64_t> bounds = gpu.upload(Offsets(offsets));
  multisplit_async(gpu.scratch, gpu.upload(keys), gpu.upload(keys), buckets, bucket_of, bounds);
  gpu.scratch.wait();
  return gpu.download(bounds);
}

Ids on_gpu::compact_host_memory(const Ids& ids, Vertex bound) {
  Gpu gpu;
  const std::span<Vertex> out = gpu.upload(ids);
  return gpu.download(out.first(compact_if(gpu.scratch, ids, out, Below{bound})));
}

}  // namespace brushfire::test
