// A binary file lists rows in order, so each rank finds its own by bisecting the offsets, and reads no
// others.
#include <brushfire/distributed/load/shares.hpp>
#include <brushfire/engine/detail/graph_view.hpp>
#include <brushfire/loaders/bfg_rows.hpp>
#include <brushfire/loaders/binary/gap_layout.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace brushfire::detail::mpi {
namespace {

using OffsetOf = std::function<std::uint64_t(GlobalVertex)>;

/// Where one rank's arcs end and the next one's start.
struct Cut {
  GlobalVertex row;
  std::uint64_t arc;
  bool splits;
};

/// A vertex counts as much as an arc, so that those without arcs are shared out too.
Cut cut_before(std::size_t rank, std::size_t ranks, std::uint64_t vertices, std::uint64_t arcs,
               const OffsetOf& offset_of) {
  if (rank == 0) return {0, 0, false};
  if (rank == ranks || vertices == 0) return {vertices, arcs, false};
  const auto goal = static_cast<std::uint64_t>(__uint128_t{vertices + arcs} * rank / ranks);
  GlobalVertex row = 0;
  for (GlobalVertex past = vertices; past - row > 1;) {
    const GlobalVertex middle = row + (past - row) / 2;
    (offset_of(middle) + middle <= goal ? row : past) = middle;
  }
  const std::uint64_t begin = offset_of(row);
  const std::uint64_t degree = offset_of(row + 1) - begin;
  const std::uint64_t inside = goal - row - begin;
  if (inside > 0 && inside < degree && degree > (vertices + arcs) / ranks / kSplitShare)
    return {row, begin + inside, true};
  return 2 * inside <= degree ? Cut{row, begin, false} : Cut{row + 1, begin + degree, false};
}

/// The rows and arcs of a file that fall to one rank.
struct Portion {
  Portion(const Group& group, std::uint64_t vertices, std::uint64_t graph_arcs, const OffsetOf& offset_of)
      : begin(cut_before(group.rank(), group.size(), vertices, graph_arcs, offset_of)),
        end(cut_before(group.rank() + 1, group.size(), vertices, graph_arcs, offset_of)),
        rowset{begin.row, end.row + (end.splits ? 1 : 0) - begin.row},
        arcs(end.arc - begin.arc) {
    if (end.row < begin.row || end.arc < begin.arc || end.arc > graph_arcs)
      refuse("the file is corrupt: its offsets do not ascend");
  }

  /// A file's offset, counted in this portion.
  [[nodiscard]] std::uint64_t own(std::uint64_t offset) const {
    return std::clamp(offset, begin.arc, end.arc) - begin.arc;
  }

  /// Uninitialised rows. `arc_bytes` is what each arc will take.
  [[nodiscard]] StoredRows allocate(Group& group, std::uint64_t vertices, bool directed,
                                    std::size_t arc_bytes) const {
    require_room(group, rowset.count * sizeof(std::uint64_t) + arcs * arc_bytes,
                 concat("a part of ", arcs, " arcs"));
    return {vertices, directed, true, rowset, Array<std::uint64_t>(rowset.count + 1), {}, {}};
  }

  Cut begin, end;
  Rowset rowset;
  std::uint64_t arcs;
};

using Column = std::span<const std::byte>;

/// The items of whichever array a variant holds.
template <class Arrays>
Column bytes_in(const Arrays& arrays) {
  const auto bytes = []<class Items>(const Items& items) {
    if constexpr (std::is_same_v<Items, std::monostate>) {
      return Column();
    } else {
      return std::as_bytes(items.span());
    }
  };
  return std::visit(bytes, arrays);
}

/// Gives `to` an array of `count` items of the type in `sample`, and returns its memory.
template <class Arrays, class Sample>
std::byte* allocate_like(Arrays& to, const Sample& sample, std::uint64_t count) {
  const auto allocate = [&]<class Items>(const Items& /*items*/) -> std::byte* {
    if constexpr (std::is_same_v<Items, std::monostate>) {
      return nullptr;
    } else {
      const Array<typename Items::value_type> items(count);
      to = items;
      return std::as_writable_bytes(items.span()).data();
    }
  };
  return std::visit(allocate, sample);
}

std::uint64_t offset_in(const BfgRows& rows, std::uint64_t row) {
  return std::visit([row](const auto& offsets) -> std::uint64_t { return offsets[row]; }, rows.offsets);
}

/// The graph of a GAP file, or its transpose.
class GapRows {
 public:
  GapRows(const Group& group, const File& file, std::uint64_t start, const GapHeader& header, bool weighted)
      : file_(file),
        start_(start),
        vertices_(static_cast<std::uint64_t>(header.vertices)),
        arcs_(static_cast<std::uint64_t>(header.arcs)),
        stride_(weighted ? 2 : 1),
        portion_(group, vertices_, arcs_, [this](GlobalVertex row) { return offset_of(row); }) {}

  [[nodiscard]] const Portion& portion() const { return portion_; }

  /// Reads the portion's offsets, and then calls visit(arc, from, to, weight) on many threads. Returns the
  /// sum of what that returns.
  template <class Visit>
  std::uint64_t read(const Array<std::uint64_t>& offsets, Visit visit) {
    read_offsets(offsets);
    std::atomic<std::uint64_t> total = 0;
    for_each_range(portion_.arcs, [&](std::size_t begin, std::size_t end) {
      const auto row_at = std::upper_bound(offsets.begin(), offsets.end(), begin) - offsets.begin() - 1;
      auto row = static_cast<std::size_t>(row_at);
      // The order is checked across ranges and ranks too, so the arc before is read.
      const std::size_t lead = begin > offsets[row] || (begin == 0 && portion_.begin.splits) ? 1 : 0;
      std::vector<std::uint32_t> words((end - begin + lead) * stride_);
      file_.read_at(arcs_start() + (portion_.begin.arc + begin - lead) * stride_ * 4, words.data(),
                    words.size() * 4);
      std::int64_t previous = lead != 0 ? std::int64_t{words[0]} : -1;
      std::uint64_t sum = 0;
      bool ascending = true;
      for (std::size_t arc = begin; arc < end; ++row, previous = -1) {
        const auto from = static_cast<Vertex>(portion_.rowset.first + row);
        for (const std::size_t row_end = std::min(end, offsets[row + 1]); arc < row_end; ++arc) {
          const std::uint32_t* cell = &words[(arc - begin + lead) * stride_];
          if (cell[0] >= vertices_) {
            refuse("the file is corrupt: vertex ", from, " has an arc to ",
                   static_cast<std::int32_t>(cell[0]), ", which is out of range (0 to ", vertices_ - 1, ")");
          }
          ascending &= std::exchange(previous, cell[0]) < cell[0];
          sum += visit(arc, from, cell[0], static_cast<std::int32_t>(stride_ == 2 ? cell[1] : 0));
        }
      }
      total += sum;
      if (!ascending) ascending_ = false;
    });
    return total;
  }

  [[nodiscard]] bool ascending() const { return ascending_; }

 private:
  [[nodiscard]] std::uint64_t arcs_start() const { return start_ + (vertices_ + 1) * sizeof(std::uint64_t); }

  [[nodiscard]] std::uint64_t offset_of(GlobalVertex row) const {
    std::uint64_t offset = 0;
    file_.read_at(start_ + row * sizeof offset, &offset, sizeof offset);
    return offset;
  }

  void read_offsets(const Array<std::uint64_t>& offsets) const {
    file_.read_at(start_ + portion_.rowset.first * sizeof(std::uint64_t), offsets.data(),
                  offsets.span().size_bytes());
    if (!std::is_sorted(offsets.begin(), offsets.end()) || offset_of(0) != 0 || offset_of(vertices_) != arcs_)
      refuse("the file is corrupt: its offsets do not ascend from 0 to the ", arcs_, " arcs");
    for (std::uint64_t& offset : offsets) offset = portion_.own(offset);
  }

  const File& file_;
  std::uint64_t start_;
  std::uint64_t vertices_;
  std::uint64_t arcs_;
  std::size_t stride_;
  Portion portion_;
  std::atomic<bool> ascending_ = true;
};

}  // namespace

StoredRows read_bfg_share(Group& group, const std::string& path, bool with_weights, Reading& reading) {
  const BfgRows sizes = read_bfg_rows(path, 0, 0);
  constexpr std::array kFields{Field::kPattern, Field::kInteger, Field::kInteger, Field::kReal, Field::kReal};
  reading.field = kFields.at(sizes.weights.index());
  reading.entries = sizes.graph_arcs;

  const OffsetOf offset_of = [&](GlobalVertex row) { return offset_in(read_bfg_rows(path, row, 0), 0); };
  if (offset_of(0) != 0 || offset_of(sizes.graph_vertices) != sizes.graph_arcs)
    refuse("the file is damaged: its offsets do not run from 0 to the ", sizes.graph_arcs, " arcs");
  const Portion portion(group, sizes.graph_vertices, sizes.graph_arcs, offset_of);
  const std::size_t target_bytes = sizes.targets.index() == 0 ? 4 : 8;
  const std::size_t weight_bytes =
      with_weights ? bytes_of(static_cast<WeightType>(sizes.weights.index())) : 0;
  StoredRows rows =
      portion.allocate(group, sizes.graph_vertices, sizes.directed, target_bytes + weight_bytes);
  std::byte* targets = allocate_like(rows.targets, sizes.targets, portion.arcs);
  std::byte* weights = with_weights ? allocate_like(rows.weights, sizes.weights, portion.arcs) : nullptr;

  // Each piece is mapped by itself, so that the file's pages do not stay resident beside their copy.
  const std::uint64_t piece_rows = portion.rowset.count / (portion.arcs / kRangeItems + 1) + 1;
  run_tasks(divide_up(portion.rowset.count, piece_rows), [&](std::size_t task) {
    const std::uint64_t first = task * piece_rows;
    const std::uint64_t count = std::min(piece_rows, portion.rowset.count - first);
    const BfgRows piece = read_bfg_rows(path, portion.rowset.first + first, count);
    for (std::uint64_t row = 0; row < count; ++row)
      rows.offsets[first + row] = portion.own(offset_in(piece, row));
    const std::uint64_t place = rows.offsets[first];
    const std::uint64_t arcs = portion.own(offset_in(piece, count)) - place;
    const std::uint64_t skipped = portion.begin.arc + place - offset_in(piece, 0);
    const auto copy = [&](Column from, std::byte* to, std::size_t bytes) {
      if (arcs * bytes != 0) std::memcpy(to + place * bytes, &from[skipped * bytes], arcs * bytes);
    };
    copy(bytes_in(piece.targets), targets, target_bytes);
    copy(bytes_in(piece.weights), weights, weight_bytes);
  });
  rows.offsets[portion.rowset.count] = portion.arcs;
  return rows;
}

StoredRows read_gap_share(Group& group, Input& input, bool with_weights, Reading& reading) {
  const GapHeader header = parse_gap_header(input.head());
  const auto vertices = static_cast<std::uint64_t>(header.vertices);
  const bool weighted = reading.format == Format::kGapWeighted;
  const bool directed = header.directed == 1;
  reading.field = weighted ? Field::kInteger : Field::kPattern;
  reading.entries = static_cast<std::uint64_t>(header.arcs);
  const std::uint64_t bytes = (vertices + 1) * sizeof(std::uint64_t) + reading.entries * (weighted ? 8 : 4);
  const File& file = input.whole(sizeof header + bytes * (directed ? 2 : 1));

  GapRows stored(group, file, sizeof header, header, weighted);
  with_weights = with_weights && weighted;
  StoredRows rows = stored.portion().allocate(group, vertices, directed, with_weights ? 8 : 4);
  const Array<Vertex> targets(stored.portion().arcs);
  const Array<std::int32_t> weights(with_weights ? targets.size() : 0);
  std::uint64_t balance =
      stored.read(rows.offsets, [&](std::size_t arc, Vertex from, Vertex to, std::int32_t weight) {
        targets[arc] = to;
        if (with_weights) weights[arc] = weight;
        return directed ? hash_arc(from, to, weight) : mirror_balance(from, to, weight);
      });
  if (directed) {
    GapRows turned(group, file, sizeof header + bytes, header, weighted);
    balance -= turned.read(
        Array<std::uint64_t>(turned.portion().rowset.count + 1),
        [](std::size_t, Vertex to, Vertex from, Value weight) { return hash_arc(from, to, weight); });
  }
  if (group.sum(balance) != 0) {
    refuse("the file is corrupt: ",
           directed ? "the transpose that it stores does not match its arcs"
                    : "it is marked undirected, but some arc has no mirror of the same weight");
  }
  rows.merged = !group.any(!stored.ascending());
  rows.targets = targets;
  if (with_weights) rows.weights = Array<const std::int32_t>(weights);
  return rows;
}

}  // namespace brushfire::detail::mpi
