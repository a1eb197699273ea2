// Multisplit of random keys into equal ranges, against labelling them and sorting on the labels' bits.
#include <brushfire/frontier/multisplit.cuh>

#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "rig.cuh"

namespace brushfire::bench {
namespace {

struct RangeOf {
  Key buckets;

  __device__ Key operator()(Key key) const { return __umulhi(key, buckets); }
};

/// Four at a time, so that labelling runs at the speed of memory.
template <class Label>
struct LabelsOf {
  struct alignas(4 * sizeof(Label)) Four {
    Label labels[4];
  };

  const uint4* keys;
  RangeOf bucket_of;

  __device__ Four operator()(std::size_t index) const {
    const uint4 four = keys[index];
    const auto label = [this](Key key) { return static_cast<Label>(bucket_of(key)); };
    return {label(four.x), label(four.y), label(four.z), label(four.w)};
  }
};

/// The rival. It finds no offsets.
template <class Label>
double label_and_sort(Rig& rig, std::span<const Key> keys, std::span<Key> out, RangeOf bucket_of) {
  const auto labels = rig.allocate<typename LabelsOf<Label>::Four>(kKeys / 4);
  const std::span<Label> sorted_labels = rig.allocate<Label>(kKeys);
  const auto bits = static_cast<int>(std::bit_width(bucket_of.buckets - 1));
  const Rig::Work sort = rig.with_cub_scratch([&](void* memory, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(memory, bytes, &labels.data()->labels[0], sorted_labels.data(),
                                           keys.data(), out.data(), static_cast<int>(kKeys), 0, bits,
                                           rig.stream);
  });
  return rig.median_seconds([&] {
    rig.fill(labels, LabelsOf<Label>{reinterpret_cast<const uint4*>(keys.data()), bucket_of});
    sort();
  });
}

/// A copy reads and writes each byte once, which is the least that a multisplit could do.
double copy_seconds(Rig& rig, std::span<Key> keys, std::span<Key> out) {
  return rig.median_seconds([&] { rig.stream.copy(out.data(), keys.data(), keys.size_bytes()); });
}

void multisplit_keys(benchmark::State& state) {
  Rig rig;
  const RangeOf bucket_of{static_cast<Key>(state.range(0))};
  const std::span<Key> keys = rig.random_keys();
  const std::span<Key> out = rig.allocate<Key>(kKeys);
  const std::span<std::uint64_t> offsets = rig.allocate<std::uint64_t>(bucket_of.buckets + 1);
  const double ours = rig.measure(
      state, [&] { multisplit_async(rig.scratch, keys, out, bucket_of.buckets, bucket_of, offsets); });
  // The rival gets the fastest width of label that can hold a bucket.
  double rival = label_and_sort<Key>(rig, keys, out, bucket_of);
  if (bucket_of.buckets <= 1 << 16)
    rival = std::min(rival, label_and_sort<std::uint16_t>(rig, keys, out, bucket_of));
  if (bucket_of.buckets <= 1 << 8)
    rival = std::min(rival, label_and_sort<std::uint8_t>(rig, keys, out, bucket_of));
  Rig::compare(state, ours, rival);
  state.counters["of_copy"] = copy_seconds(rig, keys, out) / ours;
}

void multisplit_pairs(benchmark::State& state) {
  Rig rig;
  const RangeOf bucket_of{static_cast<Key>(state.range(0))};
  const std::span<Key> keys = rig.random_keys();
  const std::span<Key> values = rig.random_keys();
  const std::span<Key> keys_out = rig.allocate<Key>(kKeys);
  const std::span<Key> values_out = rig.allocate<Key>(kKeys);
  const std::span<std::uint64_t> offsets = rig.allocate<std::uint64_t>(bucket_of.buckets + 1);
  const double ours = rig.measure(state, [&] {
    multisplit_async(rig.scratch, keys, keys_out, values, values_out, bucket_of.buckets, bucket_of, offsets);
  });
  state.counters["of_copy"] = 2 * copy_seconds(rig, keys, keys_out) / ours;
}

BENCHMARK(multisplit_keys)
    ->ArgName("buckets")
    ->ArgsProduct({{2,       3,       4,       8,       16,      32,      33,      64,
                    128,     256,     257,     1 << 10, 1 << 12, 1 << 14, 1 << 16, (1 << 16) + 1,
                    1 << 20, 1 << 24, 1 << 25, 1 << 26, 1 << 27}})
    ->Apply(timed_on_stream);
BENCHMARK(multisplit_pairs)->ArgName("buckets")->Arg(2)->Arg(32)->Arg(256)->Apply(timed_on_stream);

}  // namespace
}  // namespace brushfire::bench
