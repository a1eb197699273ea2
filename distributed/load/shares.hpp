#pragma once

#include <brushfire/distributed/detail/part.hpp>
#include <brushfire/distributed/load.hpp>
#include <brushfire/loaders/assembly/assemble.hpp>
#include <brushfire/loaders/io/input.hpp>
#include <brushfire/loaders/io/message.hpp>

// The steps from a file to a rank's part. All are collective.
namespace brushfire::detail::mpi {

/// A row is split between ranks only if it has more than this much of one rank's work. Ranks then differ by
/// little, and most graphs have no split row, which saves a collective in each round.
inline constexpr std::uint64_t kSplitShare = 8;

/// Throws ResourceError unless the machine has `bytes` for each of its ranks, whose parts are of about one
/// size.
inline void require_room(Group& group, std::uint64_t bytes, const std::string& part) {
  const auto ranks = static_cast<std::uint64_t>(group.local_size());
  require_memory(bytes * ranks,
                 ranks == 1 ? part : concat(part, " for each of this machine's ", ranks, " ranks"));
  group.meet();  // none takes its memory while another is still asking
}

/// A rank's rows, as a binary file stores them.
struct StoredRows {
  std::uint64_t graph_vertices = 0;
  bool directed = true;
  bool merged = true;  ///< Rows ascend, and so have no parallel arcs.
  Rowset rowset;
  Array<std::uint64_t> offsets;  ///< From 0.
  std::variant<Array<std::uint32_t>, Array<std::uint64_t>> targets;
  Weights weights;
};

/// Each fills in the `reading`'s field and entries.
StoredRows read_bfg_share(Group& group, const std::string& path, bool with_weights, Reading& reading);
StoredRows read_gap_share(Group& group, Input& input, bool with_weights, Reading& reading);

/// Throws unless there is room for what the caller will add to each local vertex.
inline void require_spare_room(const Layout& layout, const LoadOptions& options) {
  require_room(layout.group(), layout.locals() * (sizeof(std::uint64_t) + options.spare_bytes_per_vertex),
               concat("a part of ", layout.locals(), " vertices"));
}

/// Sends each arc to the rank that is to hold it, and builds that rank's rows.
Part deal_arcs(const std::shared_ptr<Group>& group, ArcList arcs, Vertex vertices, Symmetry symmetry,
               const LoadOptions& options);

}  // namespace brushfire::detail::mpi
