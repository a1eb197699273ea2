// Parents, from final keys, by the engine's own definition. A tight arc from a lower key can close no cycle,
// so a vertex takes one of those. The rest have only tight arcs from their own key; they are found by a
// search outward from the others, over just such arcs, and take a parent from the level before theirs.
#include <brushfire/distributed/detail/engine.hpp>
#include <brushfire/distributed/detail/host.hpp>
#include <brushfire/distributed/detail/parents.hpp>

#include <bit>
#include <numeric>

namespace brushfire::detail::mpi {
namespace {

/// A part's arcs, with the final key of each local vertex.
class TightArcs {
 public:
  TightArcs(const Part& part, const Engine& engine)
      : terms_(engine.workspace().terms()), rows_(rows_of(part.local, terms_.weighted)) {
    engine.exchange().spread_keys();
    memory_ = keys_on_host(engine.workspace(), part.layout.locals());
    keys_ = {memory_.data(), engine.workspace().keys().wide};
  }

  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] std::uint64_t key(Vertex vertex) const { return keys_[vertex]; }
  [[nodiscard]] bool reached(Vertex vertex) const { return key(vertex) != terms_.unreached; }

  [[nodiscard]] bool tight(Vertex from, std::uint64_t arc, Vertex to) const {
    if (!reached(to)) return false;
    if (terms_.format.real())
      return unordered(key(from)) + rows_.weights.at<double>(arc) == unordered(key(to));
    return key(from) + rows_.weights.at<std::uint64_t>(arc) == key(to);
  }

  [[nodiscard]] bool climbs(Vertex from, std::uint64_t arc, Vertex to) const {
    return key(from) < key(to) && tight(from, arc, to);
  }

 private:
  const Terms& terms_;
  Rows rows_;
  Array<std::byte> memory_;
  KeyArray keys_{};
};

template <class Visit>
void for_each_reached_row(const Part& part, const TightArcs& arcs, Visit visit) {
#pragma omp parallel for num_threads(cpu::threads_for(part.local.arcs() / 16)) schedule(dynamic, 256)
  for (Vertex vertex = 0; vertex < part.layout.rows(); ++vertex) {
    if (arcs.reached(vertex)) visit(vertex, arcs.rows().row(vertex));
  }
}

/// Gives each row a parent of a lower key, if it has one: the lowest in number, or any.
Array<GlobalVertex> link_to_lower_keys(const Part& part, const TightArcs& arcs, bool lowest) {
  const Layout& layout = part.layout;
  const bool directed = part.local.directed();
  const Array<GlobalVertex> parents(directed ? layout.locals() : layout.rows());
  cpu::fill(parents.data(), parents.size(), kNothing);
  for_each_reached_row(part, arcs, [&](Vertex vertex, Row row) {
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
      const Vertex other = arcs.rows().target(arc);
      if (directed) {
        if (arcs.climbs(vertex, arc, other)) cpu::lower(parents[other], layout.global(vertex));
      } else if (arcs.climbs(other, arc, vertex)) {
        parents[vertex] = std::min(parents[vertex], layout.global(other));
        if (!lowest) break;
      }
    }
  });
  Host host;
  Border border(layout, host);
  directed ? border.collect(parents.data()) : border.join_pieces(parents.data());
  return parents.first(layout.rows());
}

/// The tight arcs into vertices that are not `linked`.
Graph plateau_arcs(const Part& part, const TightArcs& arcs, const Array<std::uint32_t>& linked) {
  const auto for_each_kept = [&](Vertex from, Row row, auto visit) {
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
      const Vertex to = arcs.rows().target(arc);
      if (linked[to] == 0 && arcs.tight(from, arc, to)) visit(to);
    }
  };
  const Array<std::uint64_t> offsets(std::size_t{part.layout.rows()} + 1);
  cpu::fill(offsets.data(), offsets.size(), std::uint64_t{0});
  for_each_reached_row(part, arcs, [&](Vertex from, Row row) {
    for_each_kept(from, row, [&](Vertex) { ++offsets[from + 1]; });
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const Array<Vertex> targets(offsets[part.layout.rows()]);
  for_each_reached_row(part, arcs, [&](Vertex from, Row row) {
    std::uint64_t place = offsets[from];
    for_each_kept(from, row, [&](Vertex to) { targets[place++] = to; });
  });
  return {local_offsets(part.layout, Array<const std::uint64_t>(offsets)), targets};
}

void link_plateaus(const Part& part, const TightArcs& arcs, const Array<GlobalVertex>& parents) {
  const Layout& layout = part.layout;
  const Array<std::uint32_t> linked(layout.locals());
  std::vector<Vertex> roots;
  for (Vertex row = 0; row < layout.rows(); ++row) {
    linked[row] = parents[row] != kNothing ? 1 : 0;
    if (linked[row] != 0) roots.push_back(row);
  }
  Host host;
  Border(layout, host).spread(linked.data());

  const Part plateaus(layout, plateau_arcs(part, arcs, linked));
  Engine search(plateaus, {.backend = Backend::kCpu, .indexes = false});
  search.run(std::nullopt, roots, {}, false);
  const Array<GlobalVertex> found = link_to_lower_keys(plateaus, TightArcs(plateaus, search), true);
  for (Vertex row = 0; row < layout.rows(); ++row) {
    if (linked[row] == 0) parents[row] = found[row];
  }
}

}  // namespace

Array<GlobalVertex> link_parents(const Part& part, const Engine& engine, std::span<const Vertex> sources,
                                 bool deterministic) {
  const TightArcs arcs(part, engine);
  const Array<GlobalVertex> parents = link_to_lower_keys(part, arcs, deterministic);
  for (const Vertex source : sources) parents[source] = part.layout.global(source);
  bool has_orphan = false;
  for (Vertex row = 0; row < parents.size(); ++row)
    has_orphan |= arcs.reached(row) && parents[row] == kNothing;
  if (part.layout.group().any(has_orphan)) link_plateaus(part, arcs, parents);
  return parents;
}

/// Each vertex asks its ancestor for that one's, and so looks twice as far up in every round.
std::optional<GlobalVertex> climb_to_roots(const Layout& layout, std::span<GlobalVertex> parents) {
  constexpr GlobalVertex kIsRoot = GlobalVertex{1} << 63;
  Group& group = layout.group();
  std::vector<Vertex> climbing;
  for (Vertex vertex = 0; vertex < parents.size(); ++vertex) {
    if (parents[vertex] == layout.first_owned() + vertex) parents[vertex] |= kIsRoot;
    if (parents[vertex] < kIsRoot) climbing.push_back(vertex);
  }
  Host host;
  for (auto rounds = std::bit_width(layout.vertices()) + 1; rounds > 0 && group.any(!climbing.empty());
       --rounds) {
    std::vector<Vertex> grouped(climbing.size());
    const Starts outgoing = host.split(climbing, grouped.data(), group.size(),
                                       [&](Vertex vertex) { return layout.owner_of(parents[vertex]); });
    std::vector<GlobalVertex> ancestors(grouped.size());
    std::ranges::transform(grouped, ancestors.begin(), [&](Vertex vertex) { return parents[vertex]; });
    ancestors = group.exchange(ancestors.data(), outgoing);
    for (GlobalVertex& asked : ancestors) asked = parents[asked - layout.first_owned()];
    ancestors = group.exchange(ancestors.data(), group.incoming(outgoing));
    for (std::size_t i = 0; i < grouped.size(); ++i) parents[grouped[i]] = ancestors[i];
    std::erase_if(climbing, [&](Vertex vertex) { return parents[vertex] >= kIsRoot; });
  }
  for (GlobalVertex& root : parents) root = root == kNothing ? root : root & ~kIsRoot;
  return climbing.empty() ? std::nullopt : std::optional(parents[climbing.front()]);
}

}  // namespace brushfire::detail::mpi
