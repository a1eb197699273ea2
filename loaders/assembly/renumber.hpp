#pragma once

#include <brushfire/loaders/assembly/arc_list.hpp>
#include <brushfire/loaders/assembly/id_table.hpp>
#include <brushfire/loaders/vertex_ids.hpp>

namespace brushfire::detail {

struct Renumbering {
  VertexIds ids;
  /// Whether the ids are texts only because of a minority that are no numbers.
  bool mostly_numbers = false;
};

/// Replaces the tokens in `arcs` by vertices, numbered in the order of their ids. The ids are integers if all
/// spell whole numbers without leading zeros, unless `as_text`.
Renumbering renumber(ArcList& arcs, IdTable& table, bool as_text);

}  // namespace brushfire::detail
