#pragma once

#include <brushfire/frontier/cpu/stable_compaction.hpp>
#include <brushfire/frontier/detail/arguments.hpp>
#include <brushfire/frontier/scratch.hpp>

#include <cstddef>
#include <span>

namespace brushfire {

namespace detail::cpu {

template <class T, class Keeps>
std::size_t copy_kept(std::span<const T> from, std::span<T> to, Keeps keeps) {
  const std::size_t kept = compact_stably(
      from.size(), to.size(), keeps, [from, to](std::size_t i, std::size_t place) { to[place] = from[i]; });
  check_kept_fit(kept, to.size());
  return kept;
}

}  // namespace detail::cpu

/// Stably copies to `out` the items for which `keep(item)` holds, and returns their number. The functor is
/// asked twice, from several threads, and must not throw. Throws InputError if the items do not fit, or the
/// arrays overlap.
template <class In, class Out, class Keep>
std::size_t compact_if(CpuScratch& /*scratch*/, const In& in, Out&& out, const Keep& keep) {
  using T = detail::ItemOf<Out>;
  const std::span<const T> from = detail::items_of(in);
  const std::span<T> to = detail::items_of(out);
  detail::check_apart("compact_if", {{"in", from}, {"out", to}});
  return detail::cpu::copy_kept(from, to, [from, &keep](std::size_t i) { return keep(from[i]); });
}

/// The same, for the items whose flag is not zero.
template <class In, class Flags, class Out>
std::size_t compact(CpuScratch& /*scratch*/, const In& in, const Flags& flags, Out&& out) {
  using T = detail::ItemOf<Out>;
  const std::span<const T> from = detail::items_of(in);
  const std::span<const detail::ItemOf<const Flags>> marks = detail::items_of(flags);
  const std::span<T> to = detail::items_of(out);
  detail::check_same_length("compact", {"in", from}, {"flags", marks});
  detail::check_apart("compact", {{"in", from}, {"flags", marks}, {"out", to}});
  return detail::cpu::copy_kept(from, to, [marks](std::size_t i) { return static_cast<bool>(marks[i]); });
}

}  // namespace brushfire
