#include <brushfire/loaders/assembly/assemble.hpp>
#include <brushfire/loaders/assembly/csr_builder.hpp>
#include <brushfire/loaders/assembly/value_rule.hpp>
#include <brushfire/loaders/binary/gap_layout.hpp>
#include <brushfire/loaders/binary/readers.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/limits.hpp>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

namespace brushfire::detail {

GapHeader parse_gap_header(std::string_view head) {
  GapHeader header{};
  if (head.size() < sizeof header) refuse("the file is truncated: it ends within the header");
  std::memcpy(&header, head.data(), sizeof header);
  // Copies, since a reference to a packed field would be misaligned.
  const int directed = header.directed;
  const std::int64_t arcs = header.arcs;
  const std::int64_t vertices = header.vertices;
  if (directed > 1 || vertices < 0 || vertices > kMaxGapVertices || arcs < 0 ||
      arcs > static_cast<std::int64_t>(kMaxEntries)) {
    refuse("the file is corrupt, or no GAP graph: its header gives ", vertices, " vertices, ", arcs,
           " arcs and ", directed, " for directed");
  }
  return header;
}

namespace {

/// The offsets and arcs of the graph, or of its transpose, within the file.
struct Part {
  const File* file;
  std::uint64_t start;
  Vertex vertices;
  std::uint64_t arcs;
  std::size_t words_per_arc;

  [[nodiscard]] std::uint64_t arcs_start() const {
    return start + (std::uint64_t{vertices} + 1) * sizeof(std::int64_t);
  }
  [[nodiscard]] std::uint64_t end() const {
    return arcs_start() + arcs * words_per_arc * sizeof(std::int32_t);
  }
};

template <class Offset>
Array<const Offset> read_offsets(const Part& part) {
  const Array<Offset> offsets(std::size_t{part.vertices} + 1);
  for_each_range(offsets.size(), [&](std::size_t begin, std::size_t end) {
    if (begin > 0) --begin;  // to compare across the ranges
    std::vector<std::uint64_t> wide(end - begin);
    part.file->read_at(part.start + begin * sizeof(std::uint64_t), wide.data(),
                       wide.size() * sizeof(std::uint64_t));
    if (!std::is_sorted(wide.begin(), wide.end()) || wide.back() > part.arcs ||
        (begin == 0 && wide.front() != 0) || (end == offsets.size() && wide.back() != part.arcs)) {
      refuse("the file is corrupt: its offsets do not ascend from 0 to the ", part.arcs, " arcs");
    }
    const std::size_t shared = begin > 0 ? 1 : 0;
    std::copy(wide.data() + shared, wide.data() + wide.size(), &offsets[begin + shared]);
  });
  return offsets;
}

struct Survey {
  std::uint64_t checksum = 0;
  bool ascending = true;
};

/// Reads the arcs into `targets` and `weights`, either of which may be null, and sums checksum(from, to,
/// weight).
template <class Offset, class Checksum>
Survey read_arcs(const Part& part, const Array<const Offset>& offsets, Vertex* targets, std::int32_t* weights,
                 Checksum checksum, const ProgressListener& progress) {
  Survey total;
  std::uint64_t arcs_read = 0;
  std::mutex mutex;
  for_each_range(part.arcs, [&](std::size_t begin, std::size_t end) {
    const std::size_t stride = part.words_per_arc;
    const std::size_t first = begin > 0 ? begin - 1 : 0;  // to compare across the ranges
    const auto words = std::make_unique_for_overwrite<std::uint32_t[]>((end - first) * stride);
    part.file->read_at(part.arcs_start() + first * stride * 4, words.get(), (end - first) * stride * 4);

    Survey survey;
    auto from =
        static_cast<Vertex>(std::upper_bound(offsets.begin(), offsets.end(), begin) - offsets.begin() - 1);
    for (std::size_t arc = begin; arc < end; ++from) {
      std::int64_t previous = arc > offsets[from] ? std::int64_t{words[0]} : -1;
      for (const std::size_t row_end = std::min<std::size_t>(end, offsets[from + 1]); arc < row_end; ++arc) {
        const Vertex to = words[(arc - first) * stride];
        const auto weight = static_cast<std::int32_t>(stride == 2 ? words[(arc - first) * 2 + 1] : 0);
        if (to >= part.vertices) {
          refuse("the file is corrupt: vertex ", from, " has an arc to ", static_cast<std::int32_t>(to),
                 ", which is out of range (0 to ", part.vertices - 1, ")");
        }
        survey.ascending &= std::exchange(previous, to) < to;
        survey.checksum += checksum(from, to, weight);
        if (targets != nullptr) targets[arc] = to;
        if (weights != nullptr) weights[arc] = weight;
      }
    }
    const std::lock_guard lock(mutex);
    total.checksum += survey.checksum;
    total.ascending &= survey.ascending;
    if (progress) progress(targets != nullptr ? "reading" : "checking", arcs_read += end - begin, part.arcs);
  });
  return total;
}

template <class Offset>
LoadedGraph read_graph(Part part, bool directed, Reading reading, const LoadOptions& options) {
  const ValueRule rule(options);
  const bool weighted = part.words_per_arc == 2 && (rule.kept || rule.drop_zeros);
  require_room_for_vertices(part.vertices, options);
  require_memory(part.vertices * sizeof(Offset) + part.arcs * (weighted ? 8 : 4),
                 concat("a graph of ", part.arcs, " arcs"));
  const auto offsets = read_offsets<Offset>(part);
  const Array<Vertex> targets(part.arcs);
  const Array<std::int32_t> weights(weighted ? part.arcs : 0);
  const auto read = [&](auto checksum) {
    return read_arcs(part, offsets, targets.data(), weighted ? weights.data() : nullptr, checksum,
                     options.progress);
  };

  // Pull steps trust that an undirected graph is one, and these checks are all that would show a flipped bit.
  Survey survey;
  if (directed) {
    survey = read([](Vertex from, Vertex to, Value weight) { return hash_arc(from, to, weight); });
    part.start = part.end();
    const auto turned = [](Vertex to, Vertex from, Value weight) { return hash_arc(from, to, weight); };
    if (read_arcs(part, read_offsets<Offset>(part), nullptr, nullptr, turned, options.progress).checksum !=
        survey.checksum) {
      refuse("the file is corrupt: the transpose that it stores does not match its arcs");
    }
  } else {
    survey = read([](Vertex from, Vertex to, Value weight) { return mirror_balance(from, to, weight); });
    if (survey.checksum != 0)
      refuse("the file is corrupt: it is marked undirected, but some arc has no mirror of the same weight");
  }
  Graph graph(offsets, targets, weighted ? Weights(Array<const std::int32_t>(weights)) : Weights(),
              directed ? Symmetry::kDirected : Symmetry::kUndirected);
  return reshape(
      {std::move(graph), VertexIds::counting_from(0, part.vertices), std::move(reading), std::nullopt},
      survey.ascending, options);
}

}  // namespace

LoadedGraph read_gap(Input& input, Reading reading, const LoadOptions& options) {
  const GapHeader header = parse_gap_header(input.head());
  const bool weighted = reading.format == Format::kGapWeighted;
  const bool directed = header.directed == 1;
  Part part{nullptr, sizeof header, static_cast<Vertex>(header.vertices),
            static_cast<std::uint64_t>(header.arcs), weighted ? 2U : 1U};
  part.file = &input.whole(part.end() + (directed ? part.end() - part.start : 0));
  reading.layout = directed ? "rows and their transpose" : "rows";
  reading.field = weighted ? Field::kInteger : Field::kPattern;
  reading.entries = part.arcs;
  const auto read = part.arcs <= std::numeric_limits<std::uint32_t>::max() ? read_graph<std::uint32_t>
                                                                           : read_graph<std::uint64_t>;
  return read(part, directed, std::move(reading), options);
}

}  // namespace brushfire::detail
