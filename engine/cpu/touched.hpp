#pragma once

#include <brushfire/engine/detail/touched.hpp>
#include <brushfire/frontier/cpu/atomics.hpp>

#include <algorithm>
#include <cstring>

namespace brushfire::detail::cpu {

/// Loading first keeps threads from taking each other's cache lines.
inline void touch(const Touched& touched, Vertex vertex) {
  if (load(touched.words[vertex / kWordBits]) == Flag::kSet) return;
  store(touched.words[vertex / kWordBits], Flag::kSet);
  store(touched.pages[vertex / kPageVertices], Flag::kSet);
}

/// Called by the whole team, with no barrier after: calls `visit(vertex)` for every vertex, or if `local` for
/// those that share a word with one that was touched. A visit may clear its own flags.
template <class Visit>
void for_each_vertex(const Touched& touched, bool local, Vertex vertices, Visit visit) {
  const Vertex pages = Touched::pages_for(vertices);
  const Vertex pages_at_once = local ? pages / 64 + 1 : 16;
  const auto visit_range = [&](Vertex first, Vertex count) {
    for (Vertex vertex = first, end = std::min(vertices, first + count); vertex < end; ++vertex)
      visit(vertex);
  };
#pragma omp for schedule(dynamic) nowait
  for (Vertex first = 0; first < pages; first += pages_at_once) {
    if (!local) visit_range(first * kPageVertices, pages_at_once * kPageVertices);
    const Vertex end = std::min(pages, first + pages_at_once);
    for (Vertex page = first; local && page < end; ++page) {
      const void* next = std::memchr(touched.pages + page, static_cast<int>(Flag::kSet), end - page);
      if (next == nullptr) break;
      page = static_cast<Vertex>(static_cast<const Flag*>(next) - touched.pages);
      for (Vertex word = page * kPageWords; word < (page + 1) * kPageWords; ++word) {
        if (touched.words[word] == Flag::kSet) visit_range(word * kWordBits, kWordBits);
      }
    }
  }
}

}  // namespace brushfire::detail::cpu
