#include <brushfire/engine/detail/columns.hpp>
#include <brushfire/engine/hierarchy/budget.hpp>
#include <brushfire/frontier/detail/machine.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

namespace brushfire::detail::hierarchy {
namespace {

/// An arc's number and its direction share 32 bits, and so do the places of a skeleton and their sign.
constexpr std::uint64_t kMostIndexedArcs = (std::uint64_t{1} << 30) - 1;

[[noreturn]] void refuse_graph(const std::string& sign) {
  throw InputError("the graph has no small separators, as a road map has, so an index would not pay: " +
                   sign + "; search it plainly, without an index");
}

/// Grows connected regions around random vertices, and says whether more than `most` pairs of them touch.
bool regions_touch_more(const Graph& graph, std::uint32_t regions, std::uint64_t most) {
  constexpr std::uint16_t kNoRegion = 0xFFFF;
  const Rows rows = rows_of(graph);
  std::vector<std::uint16_t> region_of(graph.vertices(), kNoRegion);
  std::vector<Vertex> queue;
  std::mt19937_64 random(regions);
  for (std::uint32_t region = 0; region < regions; ++region) {
    const Vertex seed = rows.target(random() % graph.arcs());
    if (region_of[seed] == kNoRegion) queue.push_back(seed);
    region_of[seed] = static_cast<std::uint16_t>(region);
  }
  std::vector<bool> touch(std::size_t{regions} * regions);
  std::uint64_t touching = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::uint16_t own = region_of[queue[next]];
    const Row row = rows.row(queue[next]);
    for (const Vertex target : std::span(rows.targets + row.begin, row.count)) {
      const std::uint16_t other = region_of[target];
      if (other == kNoRegion) {
        region_of[target] = own;
        queue.push_back(target);
      } else if (other != own) {
        auto known = touch[std::size_t{std::min(own, other)} * regions + std::max(own, other)];
        if (!known && ++touching > most) return true;
        known = true;
      }
    }
  }
  return false;
}

}  // namespace

Budget::Budget(std::uint64_t vertices)
    : most_arcs_(std::min((std::uint64_t{1} << 22) + 64 * vertices, kMostIndexedArcs)),
      most_triangles_((std::uint64_t{1} << 30) + (vertices << 14)),
      most_slots_((std::uint64_t{1} << 27) + (vertices << 9)) {}

void Budget::check_triangles(std::uint64_t triangles) const {
  if (triangles > most_triangles_) refuse_size(most_triangles_, "triangles of shortcuts");
}

void Budget::check_separator(std::uint64_t size) const {
  if (8 * std::pow(static_cast<double>(size), 3) > static_cast<double>(most_triangles_))
    refuse_graph("it takes " + std::to_string(size) + " vertices to cut it");
}

void Budget::check_slots(std::uint64_t slots) const {
  if (slots > most_slots_) refuse_size(most_slots_, "links between shortcuts");
}

void Budget::check_height(std::uint64_t height) {
  if (height > kMostHeight) refuse_size(kMostHeight, "levels");
}

void Budget::refuse_size(std::uint64_t most, const char* what) {
  refuse_graph("it would need over " + std::to_string(most) + " " + what);
}

/// Regions of a plane have under 6 neighbours on average, those of a solid about 14, and those of a social
/// network hundreds. The partitioner is the better judge, so only a graph that would keep it long is held to
/// the tighter limit.
void refuse_if_tangled(const Graph& graph) {
  constexpr std::uint64_t kQuickArcs = 1 << 21;
  constexpr std::uint64_t kSlowArcs = 1 << 25;
  if (graph.arcs() < kQuickArcs) return;
  const std::uint32_t regions = std::clamp<std::uint32_t>(graph.vertices() / 64, 1, 4096);
  const std::uint64_t neighbours = graph.arcs() < kSlowArcs ? 32 : 12;
  if (regions_touch_more(graph, regions, regions * neighbours / 2))
    refuse_graph("its regions touch over " + std::to_string(neighbours) + " others each");
  if (std::max<std::uint64_t>(graph.arcs(), graph.vertices()) > kMostIndexedArcs) {
    throw InputError("an index holds at most " + std::to_string(kMostIndexedArcs) +
                     " arcs and vertices; search the graph plainly, without an index");
  }
}

void require_host_room(std::uint64_t bytes) {
  constexpr std::uint64_t kTrifle = 1 << 24;
  if (bytes < kTrifle) return;
  if (const std::uint64_t free = free_host_bytes(); bytes > free) {
    throw ResourceError("out of memory: the index needs " + std::to_string(bytes >> 20) + " MiB more, and " +
                        std::to_string(free >> 20) + " MiB are free; a plain search needs less");
  }
}

}  // namespace brushfire::detail::hierarchy
