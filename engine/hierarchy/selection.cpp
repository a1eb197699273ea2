#include <brushfire/engine/hierarchy/selection.hpp>

#include <algorithm>

namespace brushfire::detail::hierarchy {
namespace {

/// With more than this share of the vertices as targets, most are stops anyway.
constexpr std::size_t kSelectedShare = 8;
/// A subtree up to this size is one stretch. It saves waves, and its labels stay in the cache.
constexpr Vertex kSmallSubtree = 128;

}  // namespace

Selection::Selection(const Hierarchy& hierarchy, std::optional<std::span<const Vertex>> targets,
                     bool keeps_all)
    : whole(!targets || kSelectedShare * targets->size() > hierarchy.vertices()) {
  if (whole) {
    stops = results = hierarchy.vertices();
    return;
  }
  std::vector<std::pair<Vertex, std::uint32_t>> columns(targets->size());
  for (std::uint32_t column = 0; column < columns.size(); ++column)
    columns[column] = {hierarchy.rank_of[(*targets)[column]], column};
  std::ranges::sort(columns);
  result_of_column.resize(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    result_of_column[columns[i].second] = results;
    // The ancestors from the next target on are that one's too.
    const Vertex next = i + 1 < columns.size() ? columns[i + 1].first : kNoVertex;
    for (Vertex rank = columns[i].first; rank < next; rank = hierarchy.parent[rank]) {
      ranks.push_back(rank);
      result_of_stop.push_back(keeps_all || rank == columns[i].first ? results++ : kNoResult);
    }
  }
  stops = static_cast<std::uint32_t>(ranks.size());
}

std::vector<std::vector<Stretch>> Selection::waves(const Hierarchy& hierarchy) const {
  std::vector<std::vector<Stretch>> waves(hierarchy.levels.size() + 1);
  const auto rank_at = [&](std::uint32_t stop) { return whole ? stop : ranks[stop]; };
  const auto is_small = [&](Vertex rank) { return rank - hierarchy.lowest[rank] < kSmallSubtree; };
  for (std::uint32_t end = stops, begin = 0; end > 0; end = begin) {
    const Vertex top = rank_at(begin = end - 1);
    if (is_small(top)) {
      if (whole) begin = hierarchy.lowest[top];
      while (begin > 0 && rank_at(begin - 1) >= hierarchy.lowest[top]) --begin;
      waves.back().push_back({begin, end});
      continue;
    }
    while (begin > 0 && hierarchy.level[rank_at(begin - 1)] == hierarchy.level[top] &&
           hierarchy.parent[rank_at(begin - 1)] == rank_at(begin))
      --begin;
    waves[hierarchy.levels.size() - 1 - hierarchy.level[top]].push_back({begin, end});
  }
  std::erase_if(waves, [](const auto& wave) { return wave.empty(); });
  return waves;
}

}  // namespace brushfire::detail::hierarchy
