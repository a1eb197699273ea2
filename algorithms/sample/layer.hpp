#pragma once

#include <brushfire/algorithms/sample/drawing.hpp>
#include <brushfire/frontier/atomics.hpp>

#include <array>
#include <cstdint>

// The passes of one hop. Its *candidates* are the seeds, or the targets of the arcs that were drawn. Each
// bids for its vertex with its own index, the lowest bid wins, and a sum over the winners numbers them. The
// vertices so come in the order in which the arcs first reach them, whatever the order of the workers.
namespace brushfire::detail::samples {

/// In the table of positions, a vertex that is not in the sample.
inline constexpr std::uint32_t kAbsent = ~0U;

/// One hop's candidates and the vertices that came of them.
struct Layer {
  std::uint32_t first_position = 0;  ///< The vertices of earlier layers.
  std::uint32_t candidates = 0;
  std::uint32_t newcomers = 0;  ///< The candidates that won.

  // An item for each candidate.
  Vertex* ends = nullptr;
  std::uint32_t* positions = nullptr;  ///< Of its vertex in the sample. Before that, the bid that won it.
  std::uint32_t* sources = nullptr;    ///< Among the newcomers of the layer before.
  std::uint64_t* arcs = nullptr;
  /// The newcomers up to it in the low `tally_bits`, and above those the arcs that they will draw.
  std::uint64_t* tallies = nullptr;
  unsigned tally_bits = 0;

  // An item for each newcomer.
  Vertex* vertices = nullptr;
  std::uint32_t* starts = nullptr;  ///< Of its arcs among the next layer's candidates.

  [[nodiscard]] BRUSHFIRE_HD std::uint32_t newcomers_in(std::uint64_t tally) const {
    return static_cast<std::uint32_t>(tally & ((std::uint64_t{1} << tally_bits) - 1));
  }
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t arcs_in(std::uint64_t tally) const { return tally >> tally_bits; }

  /// A bid is above the position of any earlier vertex, so that one stays.
  [[nodiscard]] BRUSHFIRE_HD std::uint32_t bid_of(std::uint64_t candidate) const {
    return first_position + static_cast<std::uint32_t>(candidate);
  }
};

struct Bid {
  Layer layer;
  std::uint32_t* table;

  [[nodiscard]] std::array<const void*, 1> wanted(std::uint64_t candidate) const {
    return {table + layer.ends[candidate]};
  }
  BRUSHFIRE_HD void operator()(std::uint64_t candidate) const {
    cell::lower(table + layer.ends[candidate], layer.bid_of(candidate));
  }
};

struct Tally {
  Layer layer;
  const std::uint32_t* table;
  Drawing drawing;
  std::uint32_t fanout;

  [[nodiscard]] std::array<const void*, 2> wanted(std::uint64_t candidate) const {
    const Vertex vertex = layer.ends[candidate];
    return {table + vertex, fanout > 0 ? drawing.rows.offset_address(vertex) : table};
  }
  BRUSHFIRE_HD void operator()(std::uint64_t candidate) const {
    const Vertex vertex = layer.ends[candidate];
    const bool wins = (layer.positions[candidate] = table[vertex]) == layer.bid_of(candidate);
    const std::uint32_t choices = wins && fanout > 0 ? drawing.choices(vertex).count : 0;
    const std::uint64_t arcs = choices < fanout ? choices : fanout;
    layer.tallies[candidate] = arcs << layer.tally_bits | (wins ? 1 : 0);
  }
};

/// Runs once the tallies are summed.
struct Admit {
  Layer layer;
  std::uint32_t* table;

  BRUSHFIRE_HD void operator()(std::uint64_t candidate) const {
    const std::uint32_t bid = layer.positions[candidate];
    if (bid < layer.first_position) return;
    const std::uint32_t winner = bid - layer.first_position;
    const std::uint64_t before = winner > 0 ? layer.tallies[winner - 1] : 0;
    const std::uint32_t newcomer = layer.newcomers_in(before);
    layer.positions[candidate] = layer.first_position + newcomer;
    if (winner != candidate) return;
    const Vertex vertex = layer.vertices[newcomer] = layer.ends[candidate];
    layer.starts[newcomer] = static_cast<std::uint32_t>(layer.arcs_in(before));
    table[vertex] = layer.first_position + newcomer;
  }
};

/// What the two passes that make the next layer's candidates share.
struct Hop {
  Layer from;
  Layer to;
  Drawing drawing;
  std::uint32_t fanout;
  /// Where vertices may draw many arcs, two for each candidate of `to`. Each arc then finds its own source,
  /// so that no worker writes out a hub's whole row.
  std::uint32_t* slots;
};

/// For each newcomer. It leaves the picks in `to.positions`.
struct Pick : Hop {
  BRUSHFIRE_HD void operator()(std::uint64_t newcomer) const {
    const Vertex vertex = from.vertices[newcomer];
    const Row choices = drawing.choices(vertex);
    const std::uint64_t start = from.starts[newcomer];
    const bool whole = choices.count <= fanout;
    if (!whole) {
      drawing.pick(vertex, choices, fanout,
                   Picks(to.positions + start, fanout, slots != nullptr ? slots + 2 * start : nullptr));
    }
    if (slots != nullptr) return;
    for (std::uint32_t i = 0; i < (whole ? choices.count : fanout); ++i) {
      to.sources[start + i] = static_cast<std::uint32_t>(newcomer);
      to.arcs[start + i] = drawing.arc_of(vertex, choices.begin + (whole ? i : to.positions[start + i]));
    }
  }
};

/// For each candidate of `to`, where there are slots: the rest of what `Pick` does without them.
struct FindArc : Hop {
  BRUSHFIRE_HD void operator()(std::uint64_t candidate) const {
    std::uint32_t source = 0;  // the last that starts no later
    for (std::uint32_t count = from.newcomers; count > 1; count -= count / 2)
      source += from.starts[source + count / 2] <= candidate ? count / 2 : 0;
    const Vertex vertex = from.vertices[source];
    const Row choices = drawing.choices(vertex);
    const std::uint64_t place =
        choices.count <= fanout ? candidate - from.starts[source] : to.positions[candidate];
    to.sources[candidate] = source;
    to.arcs[candidate] = drawing.arc_of(vertex, choices.begin + place);
  }
};

struct Follow {
  Layer layer;
  Rows rows;

  [[nodiscard]] std::array<const void*, 1> wanted(std::uint64_t candidate) const {
    return {rows.targets + layer.arcs[candidate]};
  }
  BRUSHFIRE_HD void operator()(std::uint64_t candidate) const {
    layer.ends[candidate] = rows.target(layer.arcs[candidate]);
  }
};

/// Where a layer's part of each of the sample's arrays begins.
struct Columns {
  std::int64_t* vertices;
  std::int64_t* hops;
  std::int64_t* sources;
  std::int64_t* targets;
  std::int64_t* edges;
};

/// For each candidate. It also takes the newcomers out of the table, which the next call so finds clear.
struct WriteOut {
  Layer layer;
  std::uint32_t* table;
  EdgeColumn edges;
  Columns out;
  std::uint32_t hop;
  std::uint32_t first_source;  ///< The position of the first newcomer of the layer before.

  [[nodiscard]] std::array<const void*, 2> wanted(std::uint64_t index) const {
    const bool listed = hop > 0 && edges.data != nullptr;
    return {table + (index < layer.newcomers ? layer.vertices[index] : 0),
            listed ? static_cast<const char*>(edges.data) + layer.arcs[index] * edges.bytes() : nullptr};
  }
  BRUSHFIRE_HD void operator()(std::uint64_t index) const {
    if (index < layer.newcomers) {
      out.vertices[index] = layer.vertices[index];
      out.hops[index] = hop;
      table[layer.vertices[index]] = kAbsent;
    }
    if (hop == 0) return;
    out.sources[index] = first_source + layer.sources[index];
    out.targets[index] = layer.positions[index];
    out.edges[index] = static_cast<std::int64_t>(edges.at(layer.arcs[index]));
  }
};

}  // namespace brushfire::detail::samples
