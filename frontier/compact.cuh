#pragma once

#include <brushfire/frontier/detail/arguments.hpp>
#include <brushfire/frontier/gpu/stable_compaction.cuh>
#include <brushfire/frontier/scratch.cuh>

#include <cstddef>
#include <cstdint>
#include <span>

namespace brushfire {

namespace detail::gpu {

template <class T, class Selection>
void compact_into(DeviceArena& arena, const Selection& selection, std::uint64_t count, const Queue<T>& out) {
  compact_stably(selection, count, out, arena.reserve<TileState>(Arena::kTable, compaction_tiles<T>(count)),
                 arena.stream());
}

}  // namespace detail::gpu

/// Queues a stable copy to `out` of the items for which `keep(item)` holds. Their number goes to `*kept`, in
/// device memory; if it is above the length of `out`, the rest were dropped.
template <class In, class Out, class Keep>
void compact_if_async(GpuScratch& scratch, const In& in, Out&& out, const Keep& keep, std::uint64_t* kept) {
  using T = detail::ItemOf<Out>;
  const std::span<const T> from = detail::items_of(in);
  const std::span<T> to = detail::items_of(out);
  detail::gpu::check_arrays("compact_if",
                            {{"in", from}, {"out", to}, {"kept", std::span<std::uint64_t>(kept, 1)}});
  detail::gpu::compact_into(scratch.detail(), detail::gpu::SelectIf<T, Keep>{from.data(), keep}, from.size(),
                            Queue<T>{to.data(), kept, to.size()});
}

/// The same, for the items whose flag is not zero.
template <class In, class Flags, class Out>
void compact_async(GpuScratch& scratch, const In& in, const Flags& flags, Out&& out, std::uint64_t* kept) {
  using T = detail::ItemOf<Out>;
  using Flag = detail::ItemOf<const Flags>;
  const std::span<const T> from = detail::items_of(in);
  const std::span<const Flag> marks = detail::items_of(flags);
  const std::span<T> to = detail::items_of(out);
  detail::check_same_length("compact", {"in", from}, {"flags", marks});
  detail::gpu::check_arrays(
      "compact", {{"in", from}, {"flags", marks}, {"out", to}, {"kept", std::span<std::uint64_t>(kept, 1)}});
  detail::gpu::compact_into(scratch.detail(), detail::gpu::SelectFlagged<T, Flag>{marks.data(), from.data()},
                            from.size(), Queue<T>{to.data(), kept, to.size()});
}

/// Stably copies to `out` the items for which `keep(item)` holds. Waits for the stream, and returns their
/// number. Throws InputError if they do not fit, or the arrays overlap.
template <class In, class Out, class Keep>
std::size_t compact_if(GpuScratch& scratch, const In& in, Out&& out, const Keep& keep) {
  const std::uint64_t kept = scratch.detail().read_count(
      [&](std::uint64_t* cell) { compact_if_async(scratch, in, out, keep, cell); });
  detail::check_kept_fit(kept, std::size(out));
  return kept;
}

/// The same, for the items whose flag is not zero.
template <class In, class Flags, class Out>
std::size_t compact(GpuScratch& scratch, const In& in, const Flags& flags, Out&& out) {
  const std::uint64_t kept =
      scratch.detail().read_count([&](std::uint64_t* cell) { compact_async(scratch, in, flags, out, cell); });
  detail::check_kept_fit(kept, std::size(out));
  return kept;
}

}  // namespace brushfire
