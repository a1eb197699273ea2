#pragma once

#include <brushfire/distributed/detail/group.hpp>
#include <brushfire/distributed/graph.hpp>
#include <brushfire/frontier/bitmap.hpp>

#include <array>
#include <optional>
#include <span>

namespace brushfire::detail::mpi {

using distributed::GlobalVertex;

/// Above every key, id and count: what a minimum starts from.
inline constexpr std::uint64_t kNothing = ~std::uint64_t{0};

/// The rows that one rank holds.
struct Rowset {
  GlobalVertex first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] GlobalVertex end() const { return first + count; }
  [[nodiscard]] bool holds(GlobalVertex vertex) const { return vertex - first < count; }
};

/// How a rank numbers the vertices that it knows, in the engine's 32 bits. Its rows come first. Then, owner
/// by owner, come ghosts: vertices of other ranks to which it has arcs. They have labels here, but no rows.
///
/// Each owner's ghosts start on a word of a bitmap, and the last one is repeated to fill its word. So a run
/// of labels or of bits is a message as it stands.
class Layout {
 public:
  /// Collective. Throws InputError unless the ranks' rows follow one another.
  Layout(std::shared_ptr<Group> group, Rowset own);

  /// Collective, once: finds the ghosts among `targets`, and writes their local numbers. It may work in
  /// place.
  template <class Target>
  void number(std::span<const Target> targets, Vertex* local);

  [[nodiscard]] Group& group() const { return *group_; }
  [[nodiscard]] std::uint64_t vertices() const { return owned_from_.back(); }
  [[nodiscard]] const Rowset& own() const { return rowsets_[group_->rank()]; }
  [[nodiscard]] Vertex rows() const { return static_cast<Vertex>(own().count); }
  /// 1 if the first row is a later piece of another rank's, and otherwise 0.
  [[nodiscard]] Vertex borrowed() const { return borrowed_; }
  [[nodiscard]] GlobalVertex first_owned() const { return owned_from_[group_->rank()]; }
  [[nodiscard]] Vertex owned() const { return rows() - borrowed_; }
  /// Never 0, so that even an empty part is a graph with vertices.
  [[nodiscard]] Vertex first_ghost() const { return (rows() / kWordBits + 1) * kWordBits; }
  [[nodiscard]] Vertex ghosts() const { return static_cast<Vertex>(homes_.size()); }
  [[nodiscard]] Vertex locals() const { return first_ghost() + ghosts(); }
  [[nodiscard]] bool has_split_rows() const { return has_split_rows_; }

  /// Each owner's ghosts, counted from the first ghost.
  [[nodiscard]] const Starts& ghost_starts() const { return ghost_starts_; }
  /// Each ghost's number at its owner.
  [[nodiscard]] const Array<const Vertex>& homes() const { return homes_; }
  /// The rows that are ghosts elsewhere, rank by rank, in the order that they have there.
  [[nodiscard]] const Array<const Vertex>& mirrored() const { return mirrored_; }
  [[nodiscard]] const Starts& mirrored_starts() const { return mirrored_starts_; }

  [[nodiscard]] std::size_t owner_of(GlobalVertex vertex) const;
  [[nodiscard]] GlobalVertex global(Vertex local) const;
  /// The rows here of those `vertices` that have one. Throws InputError, with their `role`, if one is no
  /// vertex.
  [[nodiscard]] std::vector<Vertex> rows_among(std::span<const GlobalVertex> vertices,
                                               const char* role) const;

  /// Collective: given values for the first and the last row, their least over the ranks that hold each.
  [[nodiscard]] std::array<std::uint64_t, 2> least_of_ends(const std::array<std::uint64_t, 2>& ends) const;

 private:
  std::shared_ptr<Group> group_;
  std::vector<Rowset> rowsets_;
  Starts owned_from_;
  Vertex borrowed_ = 0;
  bool has_split_rows_ = false;
  Starts ghost_starts_, mirrored_starts_;
  Array<const Vertex> homes_, mirrored_;
};

/// What the weights of the whole graph need of a label.
enum class Weighing : std::uint64_t { kUnit, kNarrow, kWide, kReal };

struct Part {
  /// Collective. `rows` has a row for each local vertex.
  Part(Layout numbering, Graph rows);

  Layout layout;
  /// Calls itself undirected if the whole graph is. Its rows then serve as in-arcs, though ghosts have none.
  Graph local;
  std::uint64_t arcs;  ///< Of the whole graph.
  Weighing weighing;
};

/// Offsets from 0 for all local vertices, in the narrowest type, from those of the rows.
Offsets local_offsets(const Layout& layout, const Offsets& of_rows);

}  // namespace brushfire::detail::mpi
