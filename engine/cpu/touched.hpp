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

/// Calls `visit(vertex)` in ascending order on the pages from `page` to `end`: for every vertex, or if
/// `local` for those that share a word with one that was touched. A visit may clear its own flags.
template <class Visit>
void for_each_vertex_in_pages(const Touched& touched, bool local, Vertex vertices, Vertex page, Vertex end,
                              Visit&& visit) {
  const auto visit_range = [&](Vertex first, Vertex last) {
    for (Vertex vertex = first; vertex < std::min(vertices, last); ++vertex) visit(vertex);
  };
  if (!local) return visit_range(page * kPageVertices, end * kPageVertices);
  for (; page < end; ++page) {
    const void* next = std::memchr(touched.pages + page, static_cast<int>(Flag::kSet), end - page);
    if (next == nullptr) break;
    page = static_cast<Vertex>(static_cast<const Flag*>(next) - touched.pages);
    for (Vertex word = page * kPageWords; word < (page + 1) * kPageWords; ++word) {
      if (touched.words[word] == Flag::kSet) visit_range(word * kWordBits, (word + 1) * kWordBits);
    }
  }
}

/// The same over all pages. Called by the whole team, with no barrier after.
template <class Visit>
void for_each_vertex(const Touched& touched, bool local, Vertex vertices, Visit visit) {
  const Vertex pages = Touched::pages_for(vertices);
  const Vertex at_once = local ? pages / 64 + 1 : 16;
#pragma omp for schedule(dynamic) nowait
  for (Vertex first = 0; first < pages; first += at_once)
    for_each_vertex_in_pages(touched, local, vertices, first, std::min(pages, first + at_once), visit);
}

}  // namespace brushfire::detail::cpu
