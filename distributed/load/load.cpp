#include <brushfire/distributed/load/shares.hpp>
#include <brushfire/loaders/assembly/graph_access.hpp>
#include <brushfire/loaders/assembly/value_rule.hpp>
#include <brushfire/loaders/bfg_rows.hpp>
#include <brushfire/loaders/choose_format.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/text/readers.hpp>

#include <algorithm>
#include <atomic>
#include <filesystem>

namespace brushfire {
namespace detail::mpi {
namespace {

using distributed::Ids;

[[noreturn]] void refuse_unshared(std::string_view what, const std::string& path) {
  refuse("ranks read shares of a plain .bfg, .sg, .wsg or Matrix Market file, and this is ", what,
         ". Convert it once, with 'brushfire convert ", path,
         " graph.bfg' and any options that say how to read it");
}

/// Machines may have different files under one path, whose shares would make a graph that is in neither. The
/// size and the first bytes tell most such files apart.
std::unique_ptr<Input> open_on_all(Group& group, const std::string& path, const std::string& member) {
  constexpr std::string_view kAdvice = "; every rank must see the same file under this path";
  std::error_code missing;
  if (path == "-" || std::filesystem::is_other(path, missing)) refuse_unshared("a stream", path);
  std::unique_ptr<Input> input;
  std::string complaint;
  try {
    input = std::make_unique<Input>(path, member, nullptr);
  } catch (const InputError& error) {
    complaint = error.what();
  }
  if (!group.any(input != nullptr)) refuse(complaint);
  if (!input) refuse("rank ", group.rank(), ": ", complaint, kAdvice);
  const std::uint64_t own =
      std::filesystem::file_size(path, missing) + std::hash<std::string_view>()(input->head());
  const std::vector<std::uint64_t> all = group.gather(own);
  const auto other = std::ranges::find_if(all, [&](std::uint64_t mark) { return mark != all[0]; });
  if (other != all.end()) refuse("ranks 0 and ", other - all.begin(), " see different files", kAdvice);
  return input;
}

/// The first place from `byte` on at which a line starts. A line that is too long is cut past the limit, so
/// that the rank on which it starts refuses it.
std::uint64_t line_start(const File& file, std::uint64_t size, std::uint64_t byte) {
  constexpr std::uint64_t kStep = 256;
  if (byte == 0 || byte >= size) return std::min(byte, size);
  std::uint64_t at = byte - 1;
  for (; at < std::min(size, byte + kMaxLineBytes); at += kStep) {
    std::string text(std::min(kStep + 1, size - at), '\0');
    file.read_at(at, text.data(), text.size());
    const std::size_t end = text.find_first_of("\r\n");
    if (end < kStep) return at + end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  return std::min(at, size);
}

/// Gives each rank about as many bytes. The lines before them are counted, so that a message can name its
/// line and an array's entries their places.
TextShare share_lines(Group& group, const std::string& path) {
  constexpr std::uint64_t kPieceBytes = std::uint64_t{1} << 20;
  const File file = File::open(path);
  const std::uint64_t size = file.size().value_or(0);
  const std::uint64_t begin = size * group.rank() / group.size();
  const std::uint64_t end = size * (group.rank() + 1) / group.size();
  TextShare share{line_start(file, size, begin), line_start(file, size, end), 0, 0,
                  group.rank() + 1 == group.size()};
  std::atomic<std::uint64_t> lines = 0;
  std::atomic<std::uint64_t> contents = 0;
  run_tasks(share.last ? 0 : divide_up(end - begin, kPieceBytes), [&](std::size_t piece) {
    const std::uint64_t first = line_start(file, size, begin + piece * kPieceBytes);
    const std::uint64_t last = line_start(file, size, std::min(end, begin + (piece + 1) * kPieceBytes));
    if (last <= first) return;
    std::string text(last - first, '\0');
    file.read_at(first, text.data(), text.size());
    if (text.back() != '\n' && text.back() != '\r') text += '\n';
    if (first == 0 && text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    Cursor cursor(text);
    std::uint64_t counted = 0;
    for (; !cursor.done(); cursor.next_line())
      counted += cursor.at_line_end() || cursor.peek() == '%' ? 0 : 1;
    lines += cursor.lines_passed();
    contents += counted;
  });
  const auto counts = group.gather(std::array<std::uint64_t, 2>{lines, contents});
  for (std::size_t rank = 0; rank < group.rank(); ++rank) {
    share.lines_before += counts[rank][0];
    share.contents_before += counts[rank][1];
  }
  return share;
}

/// Lists stored rows' arcs, so that options can reshape them.
Matrix list_arcs(StoredRows stored, Field field, ValueRule rule) {
  const auto* targets = std::get_if<Array<Vertex>>(&stored.targets);
  if (targets == nullptr || stored.graph_vertices > kMaxVertices)
    refuse(
        "its vertex numbers are 64 bits wide, so it can only be read as it is stored, with no option that "
        "reshapes it");
  rule.lengths_only = false;
  ArcList arcs(rule.type_for(field));
  arcs.resize(targets->size());
  std::uint64_t size = 0;
  const auto list = [&](const auto& weights) {
    for (std::uint64_t row = 0; row < stored.rowset.count; ++row) {
      for (std::uint64_t arc = stored.offsets[row]; arc < stored.offsets[row + 1]; ++arc) {
        const auto weight = wide_weight(weights, arc);
        if (rule.drop_zeros && weight == 0) continue;
        if (arcs.type != ValueType::kNone) arcs.values[size] = rule.weigh(weight);
        arcs.from[size] = static_cast<Vertex>(stored.rowset.first + row);
        arcs.to[size++] = (*targets)[arc];
      }
    }
  };
  std::visit(list, stored.weights);
  arcs.resize(size);
  const auto vertices = static_cast<Vertex>(stored.graph_vertices);
  return {std::move(arcs), VertexIds::counting_from(0, vertices), vertices,
          stored.directed ? Mirrors::kNone : Mirrors::kListed};
}

/// Turns a rank's stored rows into its part, in their own memory.
Part number_rows(const std::shared_ptr<Group>& group, const StoredRows& stored, const LoadOptions& options) {
  Layout layout(group, stored.rowset);
  const auto number = [&]<class Target>(const Array<Target>& targets) {
    Array<Vertex> local;
    if constexpr (std::is_same_v<Target, Vertex>) {
      local = targets;
    } else {
      local = Array<Vertex>(targets.size());
    }
    layout.number<Target>(targets.span(), local.data());
    return local;
  };
  const Array<Vertex> targets = std::visit(number, stored.targets);
  require_spare_room(layout, options);
  Graph local(local_offsets(layout, Array<const std::uint64_t>(stored.offsets)), targets,
              ValueRule(options).kept ? stored.weights : Weights(),
              stored.directed ? Symmetry::kDirected : Symmetry::kUndirected);
  return {std::move(layout), std::move(local)};
}

/// One rank's reading of a file.
class Loader {
 public:
  Loader(std::shared_ptr<Group> group, std::string path, LoadOptions options)
      : group_(std::move(group)), path_(std::move(path)), options_(std::move(options)) {
    reading_.name = path_;
  }

  distributed::LoadedGraph load() {
    const std::unique_ptr<Input> input = open_on_all(*group_, path_, options_.member);
    if (!input->packing().empty()) refuse_unshared(concat("packed (", input->packing(), ")"), path_);
    reading_.format = choose_format(*input, path_, options_);

    const auto part = std::make_shared<const Part>(read(*input));
    if (options_.purpose == Purpose::kLengths) require_lengths(*part);
    return {distributed::Graph(part), ids_, reading_};
  }

 private:
  Part read(Input& input) {
    const ValueRule rule(options_);
    const bool with_weights = rule.kept || rule.drop_zeros;
    switch (reading_.format) {
      case Format::kMatrixMarket:
        ids_ = 1;
        return assemble(read_matrix_market_share(input, options_, reading_, share_lines(*group_, path_)));
      case Format::kBfg:
        ids_ = read_bfg_ids(path_);
        return reshape(read_bfg_share(*group_, path_, with_weights, reading_), rule);
      case Format::kGap:
      case Format::kGapWeighted:
        return reshape(read_gap_share(*group_, input, with_weights, reading_), rule);
      default:
        refuse_unshared(concat("in the format '", name(reading_.format), "'"), path_);
    }
  }

  /// Stored rows stay where they were read, unless an option changes them.
  Part reshape(StoredRows stored, const ValueRule& rule) {
    const bool reweighed = rule.kept && (rule.rule == WeightRule::kAbs || rule.rule == WeightRule::kImag);
    const bool changed = !stored.merged || options_.bipartite ||
                         (reading_.field != Field::kPattern && (reweighed || rule.drop_zeros)) ||
                         (stored.directed && (options_.undirected || options_.reverse));
    if (!changed) return number_rows(group_, stored, options_);
    Matrix matrix = list_arcs(std::move(stored), reading_.field, rule);
    return assemble(std::move(matrix));
  }

  Part assemble(Matrix matrix) {
    const Symmetry symmetry = shape_arcs(matrix, reading_, options_);
    if (options_.bipartite) ids_ = 1;
    const std::uint64_t listed = group_->sum(matrix.entries.size());
    Part part = deal_arcs(group_, std::move(matrix.entries), matrix.ids.size(), symmetry, options_);
    reading_.parallel_arcs = listed - part.arcs;
    return part;
  }

  void require_lengths(const Part& part) const {
    const auto spell = [&](Vertex local) { return distributed::spell(ids_, part.layout.global(local)); };
    with_weights(part.local, [&]<class Weight>(const Array<const Weight>& weights) {
      if constexpr (std::is_floating_point_v<Weight>) {
        const Weight* bad = std::find_if_not(weights.begin(), weights.end(), is_length);
        if (bad == weights.end()) return;
        const auto arc = static_cast<std::uint64_t>(bad - weights.begin());
        refuse("the arc from ", spell(row_of(part.local, arc)), " to ", spell(part.local.targets()[arc]),
               " has the weight ", no_length(*bad));
      }
    });
  }

  std::shared_ptr<Group> group_;
  std::string path_;
  LoadOptions options_;
  Reading reading_;
  Ids ids_ = 0;
};

}  // namespace
}  // namespace detail::mpi

namespace distributed {

std::string spell(const Ids& ids, GlobalVertex vertex) {
  if (const auto* table = std::get_if<VertexIds>(&ids)) return table->spell(static_cast<Vertex>(vertex));
  return std::to_string(std::get<std::int64_t>(ids) + static_cast<std::int64_t>(vertex));
}

LoadedGraph load_graph(MPI_Comm communicator, const std::string& path, const LoadOptions& options) {
  const auto group = std::make_shared<detail::mpi::Group>(communicator);
  const std::string name = (path == "-" ? "standard input" : path) + ": ";
  const auto named = [&](const std::string& message) {
    return message.starts_with(name) ? message : name + message;
  };
  try {
    return group->together([&] { return detail::mpi::Loader(group, path, options).load(); });
  } catch (const InputError& error) {
    throw InputError(named(error.what()));
  } catch (const ResourceError& error) {
    throw ResourceError(named(error.what()));
  }
}

}  // namespace distributed
}  // namespace brushfire
