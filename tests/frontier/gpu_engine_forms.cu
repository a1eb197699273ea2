#include "frontier/gpu_engine_forms.hpp"

#include <brushfire/frontier/gpu/compaction.cuh>
#include <brushfire/frontier/gpu/multisplit.cuh>
#include <brushfire/frontier/gpu/sort_unique.cuh>

#include "frontier/device.cuh"

namespace brushfire::test::engine_on_gpu {
namespace {

using namespace detail;
using namespace detail::gpu;

__global__ void list_odd_cells(const Vertex* cells, std::size_t count, Queue<Vertex> out) {
  const auto odd = [&](std::uint64_t word) {
    return flags_where(cells, count, word, [](Vertex cell, std::uint64_t) { return cell % 2 != 0; });
  };
  block_shared<Compaction>().run(
      words_for(count), odd, [](std::uint64_t index) { return static_cast<Vertex>(index); }, out);
}

}  // namespace

Ids list_odd(const Ids& cells) {
  Device device;
  const Queue<Vertex> out{device.upload(cells).data(), device.upload(Offsets(1)).data(), cells.size()};
  launch(list_odd_cells, {3, 256, sizeof(Compaction)}, device.stream, device.upload(cells).data(),
         cells.size(), out);
  return device.download(std::span(out.items, device.stream.read(out.size)));
}

Split split_in_five(const Ids& ids) {
  Device device;
  const std::span<Vertex> split = device.upload(ids);
  std::uint64_t* scratch = device.upload(Offsets(multisplit_scratch_words(ids.size()), 7)).data();
  gpu::multisplit<5>(device.upload(ids).data(), ids.size(), split.data(), Modulo{5}, scratch, device.stream);
  return {device.download(split), {}, device.download(std::span(scratch, 6))};
}

Ids sort_unique(const Ids& ids, unsigned bits) {
  Device device;
  // Scratch for more than is sorted, as in the engine.
  const std::vector<std::byte> scratch(sort_unique_scratch_bytes(2 * ids.size() + 1));
  std::uint64_t* survivors = device.upload(Offsets(1)).data();
  DoubleBuffer<Vertex> buffers{device.upload(ids).data(), device.upload(ids).data()};
  gpu::sort_unique(buffers, ids.size(), bits, survivors, device.upload(scratch), device.stream);
  return device.download(std::span(buffers.in, device.stream.read(survivors)));
}

}  // namespace brushfire::test::engine_on_gpu
