#include <brushfire/distributed/detail/part.hpp>
#include <brushfire/engine/detail/graph_view.hpp>
#include <brushfire/frontier/cpu/compaction.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <algorithm>
#include <bit>
#include <limits>

namespace brushfire {
namespace detail::mpi {
namespace {

/// A set of global vertices that can tell how many of them lie below any other.
class RankedSet {
 public:
  explicit RankedSet(std::uint64_t vertices) : cells_(vertices / kWordBits + 1) {
    cpu::fill(cells_.data(), cells_.size(), Cell{});
  }

  /// Safe on many threads at once.
  void insert(GlobalVertex vertex) const {
    cpu::insert(&cells_[vertex / kWordBits].members, vertex % kWordBits);
  }

  /// Called after the last `insert`. Returns the size; `below` is right only if that fits a `Vertex`.
  [[nodiscard]] std::uint64_t count() const {
    std::uint64_t total = 0;
    for (Cell& cell : cells_) {
      cell.before = static_cast<Vertex>(total);
      total += static_cast<unsigned>(std::popcount(cell.members));
    }
    return total;
  }

  [[nodiscard]] Vertex below(GlobalVertex vertex) const {
    const Cell cell = cells_[vertex / kWordBits];
    return cell.before + static_cast<Vertex>(std::popcount(cell.members & (bit_of(vertex) - 1)));
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint64_t word = 0; word < cells_.size(); ++word)
      cpu::for_each_bit(word, cells_[word].members, visit);
  }

 private:
  struct Cell {
    Word members;
    Vertex before;
  };
  Array<Cell> cells_;
};

std::size_t run_of(const Starts& starts, std::uint64_t item) {
  return static_cast<std::size_t>(std::upper_bound(starts.begin(), starts.end(), item) - starts.begin() - 1);
}

void require_local_ids(std::uint64_t count) {
  if (count <= kMaxVertices) return;
  throw ResourceError(
      concat("a rank would know ", count, " vertices, and its limit is ", kMaxVertices, ": use more ranks"));
}

Weighing agree_on_weighing(Group& group, const Graph& local) {
  struct Kind {
    Weighing weighing;
    bool has_arcs;
    bool directed;
  };
  constexpr std::array kWeighings{Weighing::kUnit, Weighing::kNarrow, Weighing::kWide, Weighing::kReal,
                                  Weighing::kReal};
  const auto kinds =
      group.gather(Kind{kWeighings.at(local.weights().index()), local.arcs() > 0, local.directed()});
  Weighing widest = Weighing::kUnit;
  for (const Kind& kind : kinds) widest = std::max(widest, kind.weighing);
  for (const Kind& kind : kinds) {
    if (kind.directed != local.directed()) refuse("the shares disagree on whether the graph is directed");
    const bool integers = kind.weighing == Weighing::kNarrow && widest == Weighing::kWide;
    if (kind.has_arcs && kind.weighing != widest && !integers)
      refuse("the shares disagree on whether the weights are integers, reals or absent");
  }
  return widest;
}

std::shared_ptr<const Part> make_part(const std::shared_ptr<Group>& group, const distributed::Share& share) {
  const auto count_rows = [&](const auto& offsets) {
    if (offsets.empty() || offsets[0] != 0 || offsets[offsets.size() - 1] != share.targets.size() ||
        !std::is_sorted(offsets.begin(), offsets.end())) {
      refuse("the offsets of rank ", group->rank(), " must ascend from 0 to its ", share.targets.size(),
             " arcs");
    }
    return offsets.size() - 1;
  };
  Layout layout(group, {share.first, std::visit(count_rows, share.offsets)});
  const Array<Vertex> targets(share.targets.size());
  layout.number(share.targets.span(), targets.data());
  Graph local(local_offsets(layout, share.offsets), targets, share.weights, share.symmetry);
  return std::make_shared<Part>(std::move(layout), std::move(local));
}

}  // namespace

Layout::Layout(std::shared_ptr<Group> group, Rowset own)
    : group_(std::move(group)), rowsets_(group_->gather(own)), owned_from_{0} {
  require_local_ids(own.count + kWordBits);
  for (std::size_t rank = 0; rank < rowsets_.size(); ++rank) {
    Rowset& rowset = rowsets_[rank];
    const GlobalVertex next = owned_from_.back();
    if (rowset.count == 0) rowset.first = next;
    const bool continues = next > 0 && rowset.first == next - 1;
    if (!continues && rowset.first != next) {
      refuse("the share of rank ", rank, " starts at vertex ", rowset.first, ", but those before it end at ",
             next);
    }
    has_split_rows_ = has_split_rows_ || continues;
    if (continues && rank == group_->rank()) borrowed_ = 1;
    owned_from_.push_back(rowset.end());
  }
}

template <class Target>
void Layout::number(std::span<const Target> targets, Vertex* local) {
  const Rowset rowset = own();
  const std::uint64_t limit = vertices();
  const int threads = cpu::threads_for(targets.size() / 16);
  const RankedSet ghosts(group_->size() > 1 ? limit : 0);
  GlobalVertex stray = 0;
  bool strays = false;
#pragma omp parallel for num_threads(threads) reduction(max : stray) reduction(|| : strays)
  for (const GlobalVertex target : targets) {
    if (target >= limit) {
      strays = true;
      stray = std::max(stray, target);
    } else if (!rowset.holds(target)) {
      ghosts.insert(target);
    }
  }
  if (strays) refuse("an arc points to vertex ", stray, ", but the graph has ", limit, ", counted from 0");
  require_local_ids(first_ghost() + ghosts.count() + kWordBits * group_->size());

  // An owner's ghosts are moved up by the rows, and by the padding before them.
  std::vector<Vertex> shifts(group_->size(), first_ghost());
  ghost_starts_.assign(group_->size() + 1, 0);
  for (std::size_t rank = 0; rank < group_->size() && group_->size() > 1; ++rank) {
    const Vertex before = ghosts.below(owned_from_[rank]);
    shifts[rank] += static_cast<Vertex>(ghost_starts_[rank]) - before;
    ghost_starts_[rank + 1] =
        ghost_starts_[rank] +
        std::uint64_t{words_for(ghosts.below(owned_from_[rank + 1]) - before)} * kWordBits;
  }
  const Array<Vertex> homes(ghost_starts_.back());
  std::size_t owner = 0;
  ghosts.for_each([&](GlobalVertex ghost) {
    while (ghost >= owned_from_[owner + 1]) ++owner;
    const Vertex index = ghosts.below(ghost) + shifts[owner] - first_ghost();
    std::fill_n(&homes[index], kWordBits - index % kWordBits,
                static_cast<Vertex>(ghost - rowsets_[owner].first));
  });
  homes_ = homes;

#pragma omp parallel num_threads(threads)
  {
    std::size_t rank = 0;  // rows tend to ascend, so the last owner is a good guess
    const cpu::Share share = cpu::share_of(targets.size());
    for (std::size_t arc = share.begin; arc < share.end; ++arc) {
      const GlobalVertex target = targets[arc];
      if (target < owned_from_[rank] || target >= owned_from_[rank + 1]) rank = owner_of(target);
      local[arc] = rowset.holds(target) ? static_cast<Vertex>(target - rowset.first)
                                        : ghosts.below(target) + shifts[rank];
    }
  }

  const Array<Vertex> mirrored(group_->incoming(ghost_starts_).back());
  mirrored_starts_ = group_->exchange(homes_.data(), ghost_starts_, mirrored.data(), sizeof(Vertex));
  mirrored_ = mirrored;
}

template void Layout::number(std::span<const std::uint32_t>, Vertex*);
template void Layout::number(std::span<const std::uint64_t>, Vertex*);

std::size_t Layout::owner_of(GlobalVertex vertex) const { return run_of(owned_from_, vertex); }

GlobalVertex Layout::global(Vertex local) const {
  if (local < first_ghost()) return own().first + local;
  const Vertex ghost = local - first_ghost();
  return rowsets_[run_of(ghost_starts_, ghost)].first + homes_[ghost];
}

std::vector<Vertex> Layout::rows_among(std::span<const GlobalVertex> vertices, const char* role) const {
  std::vector<Vertex> rows;
  for (const GlobalVertex vertex : vertices) {
    if (vertex >= this->vertices())
      refuse(role, " ", vertex, " is no vertex: the graph has ", this->vertices(), ", counted from 0");
    if (own().holds(vertex)) rows.push_back(static_cast<Vertex>(vertex - own().first));
  }
  return rows;
}

std::array<std::uint64_t, 2> Layout::least_of_ends(const std::array<std::uint64_t, 2>& ends) const {
  const auto all = group_->gather(ends);
  const std::array<GlobalVertex, 2> wanted{own().first, own().end() - 1};
  std::array<std::uint64_t, 2> least = ends;
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    const Rowset& rowset = rowsets_[rank];
    for (std::size_t side = 0; side < 2; ++side) {
      if (rowset.holds(wanted[side]))
        least[side] = std::min(least[side], all[rank][wanted[side] == rowset.first ? 0 : 1]);
    }
  }
  return least;
}

Part::Part(Layout numbering, Graph rows)
    : layout(std::move(numbering)),
      local(std::move(rows)),
      arcs(layout.group().sum(local.arcs())),
      weighing(agree_on_weighing(layout.group(), local)) {}

Offsets local_offsets(const Layout& layout, const Offsets& of_rows) {
  const auto extend = [&](const auto& given) {
    const std::uint64_t arcs = given[layout.rows()];
    const auto as = [&]<class Offset>(Offset last) {
      const Array<Offset> offsets(std::size_t{layout.locals()} + 1);
      std::fill(std::copy(given.begin(), given.end(), offsets.begin()), offsets.end(), last);
      return Offsets(Array<const Offset>(offsets));
    };
    return arcs <= std::numeric_limits<std::uint32_t>::max() ? as(static_cast<std::uint32_t>(arcs))
                                                             : as(arcs);
  };
  return std::visit(extend, of_rows);
}

}  // namespace detail::mpi

namespace distributed {

Graph::Graph(MPI_Comm communicator, const Share& share) {
  const auto group = std::make_shared<brushfire::detail::mpi::Group>(communicator);
  part_ = group->together([&] { return brushfire::detail::mpi::make_part(group, share); });
}

std::uint64_t Graph::vertices() const { return part_->layout.vertices(); }
std::uint64_t Graph::arcs() const { return part_->arcs; }
bool Graph::directed() const { return part_->local.directed(); }
GlobalVertex Graph::first() const { return part_->layout.first_owned(); }
std::uint64_t Graph::owned() const { return part_->layout.owned(); }
std::uint64_t Graph::own_arcs() const { return part_->local.arcs(); }

}  // namespace distributed
}  // namespace brushfire
