// The triangles of a chain are those of a dense matrix, so its rows are combined in vector instructions. Only
// the arcs within its border lie scattered, and each of those is visited once for the whole chain.
#include <brushfire/engine/cpu/executor.hpp>
#include <brushfire/engine/hierarchy/metric.hpp>
#include <brushfire/frontier/cpu/vectors.hpp>

#include <algorithm>
#include <array>

namespace brushfire::detail::hierarchy {
namespace {

/// The border's arcs are gathered so many at a time.
constexpr std::uint32_t kGathered = 256;
/// The chains between two polls on one thread.
constexpr std::uint32_t kChainsInStretch = 1 << 14;

/// Offers `row` the paths that begin with `first` and go on along `onward`.
template <class Length>
void extend_row(TwoWay<Length>* __restrict row, TwoWay<Length> first, const TwoWay<Length>* __restrict onward,
                std::uint32_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    row[i].up = relaxed(row[i].up, first.up, onward[i].up);
    row[i].down = relaxed(row[i].down, first.down, onward[i].down);
  }
}

/// Offers `arc` the paths that go up along `row`, and come back down along `back`.
template <class Length>
void return_to(TwoWay<Length>& arc, const TwoWay<Length>* row, const TwoWay<Length>* back,
               std::uint32_t count) {
  Length up = arc.up;
  Length down = arc.down;
  for (std::size_t i = 0; i < count; ++i) {
    up = relaxed(up, row[i].up, back[i].down);
    down = relaxed(down, row[i].down, back[i].up);
  }
  arc = {up, down};
}

/// Offers each arc of the front the paths through a member below it. If `Shared`, other chains may be doing
/// so too.
template <class Length, bool Shared>
void relax_above(const Front& front, TwoWay<Length>* arcs) {
  for (std::uint32_t lower = 1; lower < front.members; ++lower) {
    for (std::uint32_t via = 0; via < lower; ++via) {
      const TwoWay<Length>* from = arcs + front.arc(via, lower);
      extend_row(arcs + front.row(lower), from->turned(), from + 1, front.size - lower - 1);
    }
  }
  for (std::uint32_t lower = front.members; lower + 1 < front.size; ++lower) {
    TwoWay<Length>* const row = arcs + front.border_row(lower);
    const std::uint16_t* const slots = front.slots(lower);
    const std::uint32_t count = front.size - lower - 1;
    const auto offer = [&](std::uint32_t place, TwoWay<Length> lengths) {
      TwoWay<Length>& arc = row[slots[place]];
      if constexpr (Shared) return shorten(&arc, lengths);
      arc = {shorter(arc.up, lengths.up), shorter(arc.down, lengths.down)};
    };
    if (front.members == 1) {
      const TwoWay<Length>* from = arcs + front.arc(0, lower);
      const TwoWay<Length> first = from->turned();
      for (std::uint32_t i = 0; i < count; ++i) offer(i, TwoWay<Length>::none().or_via(first, from[i + 1]));
      continue;
    }
    for (std::uint32_t done = 0; done < count; done += kGathered) {
      const std::uint32_t part = std::min(kGathered, count - done);
      std::array<TwoWay<Length>, kGathered> best;
      std::fill_n(best.begin(), part, TwoWay<Length>::none());
      for (std::uint32_t via = 0; via < front.members; ++via) {
        const TwoWay<Length>* from = arcs + front.arc(via, lower);
        extend_row(best.data(), from->turned(), from + 1 + done, part);
      }
      for (std::uint32_t i = 0; i < part; ++i) offer(done + i, best[i]);
    }
  }
}

/// Gives the members' arcs their distances, from those of the border's.
template <class Length>
void relax_below(const Front& front, const TwoWay<Length>* arcs, TwoWay<Length>* exact) {
  for (std::uint32_t arc = front.row(0), end = front.row(front.members); arc < end; ++arc)
    exact[arc] = arcs[arc];
  // `onward` are the distances from `via` to `count` of the front, which start `skipped` after it.
  const auto pass = [&](std::uint32_t member, std::uint32_t via, const TwoWay<Length>* onward,
                        std::uint32_t skipped, std::uint32_t count) {
    const std::uint32_t arc = front.arc(member, via);
    extend_row(exact + arc + 1 + skipped, arcs[arc], onward, count);
    return_to(exact[arc], arcs + arc + 1 + skipped, onward, count);
  };
  for (std::uint32_t via = front.members; via + 1 < front.size; ++via) {
    const TwoWay<Length>* const row = exact + front.border_row(via);
    const std::uint16_t* const slots = front.slots(via);
    const std::uint32_t count = front.size - via - 1;
    if (front.members == 1) {
      const std::uint32_t arc = front.arc(0, via);
      TwoWay<Length> best = exact[arc];
      for (std::uint32_t i = 0; i < count; ++i) {
        const TwoWay<Length> onward = row[slots[i]];
        exact[arc + 1 + i] = exact[arc + 1 + i].or_via(arcs[arc], onward);
        best = best.or_via(arcs[arc + 1 + i], onward.turned());
      }
      exact[arc] = best;
      continue;
    }
    for (std::uint32_t done = 0; done < count; done += kGathered) {
      const std::uint32_t part = std::min(kGathered, count - done);
      std::array<TwoWay<Length>, kGathered> onward;
      for (std::uint32_t i = 0; i < part; ++i) onward[i] = row[slots[done + i]];
      for (std::uint32_t member = 0; member < front.members; ++member)
        pass(member, via, onward.data(), done, part);
    }
  }
  for (std::uint32_t via = front.members - 1; via > 0; --via) {
    for (std::uint32_t member = 0; member < via; ++member)
      pass(member, via, exact + front.row(via), 0, front.size - via - 1);
  }
}

enum class Pass { kUpAlone, kUpShared, kDown };

/// The chains from `begin` to `end`, which are places in `listed` unless that is null.
template <class Length>
BRUSHFIRE_WIDEST_VECTORS void relax_chains(const HierarchyView& shared, Pass pass,
                                           const std::uint32_t* listed, std::uint32_t begin,
                                           std::uint32_t end, TwoWay<Length>* arcs, TwoWay<Length>* exact) {
  const HierarchyView hierarchy = shared;
  for (std::uint32_t i = 0; i < end - begin; ++i) {
    const std::uint32_t place = pass == Pass::kDown ? end - 1 - i : begin + i;
    const Front front(hierarchy, hierarchy.chains[listed != nullptr ? listed[place] : place]);
    if (pass == Pass::kUpAlone) relax_above<Length, false>(front, arcs);
    if (pass == Pass::kUpShared) relax_above<Length, true>(front, arcs);
    if (pass == Pass::kDown) relax_below(front, arcs, exact);
  }
}

}  // namespace

template <class Length>
void relax_triangles(cpu::HostExecutor& executor, const Hierarchy& hierarchy, TwoWay<Length>* arcs,
                     TwoWay<Length>* exact) {
  const HierarchyView view = hierarchy.view();
  const auto chains = static_cast<std::uint32_t>(hierarchy.chains.size());
  if (cpu::threads_for(hierarchy.triangles / 64) == 1) {
    // The order of rank is as good as that of levels, and kinder to the cache.
    const auto run = [&](Pass pass, std::uint32_t stretch) {
      executor.check_in();
      const std::uint32_t begin = stretch * kChainsInStretch;
      relax_chains(view, pass, nullptr, begin, std::min(begin + kChainsInStretch, chains), arcs, exact);
    };
    const std::uint32_t stretches = chains / kChainsInStretch + 1;
    for (std::uint32_t stretch = 0; stretch < stretches; ++stretch) run(Pass::kUpAlone, stretch);
    for (std::uint32_t stretch = stretches; stretch-- > 0;) run(Pass::kDown, stretch);
    return;
  }
  const auto run = [&](Pass pass, const Level& level) {
    constexpr std::uint32_t kSmallChains = 64;  // in a task, where a wide one has its own
    const std::uint32_t wide = level.middling - level.begin;
    const std::uint32_t tasks = wide + (level.end - level.middling + kSmallChains - 1) / kSmallChains;
    executor.launch_each(Indices{tasks, tasks > 1 ? cpu::kSerialWork * tasks : 0}, [&](std::uint64_t index) {
      const auto task = static_cast<std::uint32_t>(index);
      const std::uint32_t begin =
          task < wide ? level.begin + task : level.middling + (task - wide) * kSmallChains;
      const std::uint32_t end = std::min(begin + (task < wide ? 1 : kSmallChains), level.end);
      relax_chains(view, pass, view.by_level, begin, end, arcs, exact);
    });
  };
  for (const Level& level : hierarchy.levels) run(Pass::kUpShared, level);
  for (std::size_t level = hierarchy.levels.size(); level-- > 0;) run(Pass::kDown, hierarchy.levels[level]);
}

template void relax_triangles(cpu::HostExecutor&, const Hierarchy&, TwoWay<std::uint32_t>*,
                              TwoWay<std::uint32_t>*);
template void relax_triangles(cpu::HostExecutor&, const Hierarchy&, TwoWay<std::uint64_t>*,
                              TwoWay<std::uint64_t>*);
template void relax_triangles(cpu::HostExecutor&, const Hierarchy&, TwoWay<double>*, TwoWay<double>*);

}  // namespace brushfire::detail::hierarchy
