#include <brushfire/loaders/assembly/assemble.hpp>
#include <brushfire/loaders/assembly/csr_builder.hpp>
#include <brushfire/loaders/bfg_rows.hpp>
#include <brushfire/loaders/binary/bfg_layout.hpp>
#include <brushfire/loaders/binary/readers.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>

#include <algorithm>
#include <cstring>
#include <limits>
#include <mutex>

namespace brushfire::detail {
namespace {

using IdType = BfgHeader::IdType;
using WeightType = BfgHeader::WeightType;

BfgHeader parse_header(std::string_view head) {
  constexpr std::uint64_t kMostItems = std::uint64_t{1} << 56;  // keeps every sum of sizes within 64 bits
  if (!has_bfg_signature(head)) refuse("it is no .bfg file, or a damaged one: the signature is wrong");
  BfgHeader header{};
  if (head.size() < sizeof header) refuse("the file is truncated: it ends within the header");
  std::memcpy(&header, head.data(), sizeof header);
  if (header.checksum != header.compute_checksum())
    refuse("the file is damaged: the header fails its checksum");
  if (header.version != kBfgVersion)
    refuse("it has version ", header.version, " of the .bfg format, and this build reads version ",
           kBfgVersion);
  const auto is_width = [](std::uint8_t bytes) { return bytes == 4 || bytes == 8; };
  if (header.flags > BfgHeader::kHasTranspose || header.reserved != 0 || !is_width(header.offset_bytes) ||
      !is_width(header.target_bytes) || header.weight_type > WeightType::kDouble ||
      header.id_type > IdType::kText ||
      std::max({header.vertices, header.arcs, header.text_bytes}) > kMostItems ||
      (header.vertices > 0 && header.first_id > std::numeric_limits<std::int64_t>::max() -
                                                    static_cast<std::int64_t>(header.vertices - 1))) {
    refuse("the file is damaged: its header holds impossible values");
  }
  return header;
}

/// A mapped file. Nothing is checked until `verify` is asked to.
class BfgFile {
 public:
  explicit BfgFile(Input& input)
      : header(parse_header(input.head())), layout(header), bytes_(input.whole(layout.file_bytes()).map()) {}

  /// Checks the blocks that hold these bytes of the body.
  void verify(std::uint64_t begin, std::uint64_t end, const ProgressListener& progress = {}) const {
    constexpr std::uint64_t kBlocksPerTask = 32;
    if (begin == end) return;
    const std::uint64_t first = begin / kBfgBlockBytes;
    const std::uint64_t last = divide_up(end, kBfgBlockBytes);
    const auto checksums = view<std::uint64_t>(layout.body_bytes, 0, layout.blocks());
    const auto body = view<char>(0, 0, layout.body_bytes);
    const std::uint64_t tasks = divide_up(last - first, kBlocksPerTask);
    std::uint64_t tasks_done = 0;
    std::mutex mutex;
    run_tasks(tasks, [&](std::size_t task) {
      const std::uint64_t start = first + task * kBlocksPerTask;
      for (std::uint64_t block = start; block < std::min(last, start + kBlocksPerTask); ++block) {
        const auto bytes =
            std::string_view(body.data(), body.size()).substr(block * kBfgBlockBytes, kBfgBlockBytes);
        if (header.block_checksum(block, bytes) == checksums[block]) continue;
        refuse("the file is damaged: the block at byte ", sizeof header + block * kBfgBlockBytes,
               " fails its checksum");
      }
      const std::lock_guard lock(mutex);
      if (progress) progress("checking", ++tasks_done, tasks);
    });
  }

  /// `count` items from item `first` of the array at `start`.
  template <class T>
  [[nodiscard]] Array<const T> view(std::uint64_t start, std::uint64_t first, std::uint64_t count) const {
    return Array<const T>({reinterpret_cast<const T*>(bytes_.data() + sizeof header + start) + first, count},
                          bytes_.owner());
  }

  [[nodiscard]] Offsets view_unsigned(unsigned width, std::uint64_t start, std::uint64_t first,
                                      std::uint64_t count) const {
    return width == 4 ? Offsets(view<std::uint32_t>(start, first, count))
                      : Offsets(view<std::uint64_t>(start, first, count));
  }

  [[nodiscard]] Weights view_weights(std::uint64_t start, std::uint64_t first, std::uint64_t count) const {
    switch (header.weight_type) {
      case WeightType::kInt32:
        return view<std::int32_t>(start, first, count);
      case WeightType::kInt64:
        return view<std::int64_t>(start, first, count);
      case WeightType::kFloat:
        return view<float>(start, first, count);
      case WeightType::kDouble:
        return view<double>(start, first, count);
      default:
        return {};
    }
  }

  [[nodiscard]] bool directed() const { return (header.flags & BfgHeader::kUndirected) == 0; }
  [[nodiscard]] bool has_transpose() const { return (header.flags & BfgHeader::kHasTranspose) != 0; }

  const BfgHeader header;
  const BfgLayout layout;

 private:
  Array<const char> bytes_;
};

Graph view_graph(const BfgFile& file, const BfgLayout::Rows& rows, bool weighted) {
  const BfgHeader& header = file.header;
  return {file.view_unsigned(header.offset_bytes, rows.offsets, 0, header.vertices + 1),
          file.view<Vertex>(rows.targets, 0, header.arcs),
          weighted ? file.view_weights(rows.weights, 0, header.arcs) : Weights(),
          file.directed() ? Symmetry::kDirected : Symmetry::kUndirected};
}

VertexIds view_ids(const BfgFile& file) {
  const auto count = static_cast<Vertex>(file.header.vertices);
  const std::uint64_t start = file.layout.ids;
  if (file.header.id_type == IdType::kConsecutive)
    return VertexIds::counting_from(file.header.first_id, count);
  VertexIds ids(file.view<std::int64_t>(start, 0, count));
  if (file.header.id_type == IdType::kUnsigned) ids = VertexIds(file.view<std::uint64_t>(start, 0, count));
  if (file.header.id_type == IdType::kText) {
    const auto starts = file.view<std::uint64_t>(start, 0, std::uint64_t{count} + 1);
    if (!std::is_sorted(starts.begin(), starts.end()) || starts[count] != file.header.text_bytes) {
      refuse("the file is damaged: its ids lie outside their text");
    }
    ids = VertexIds(VertexIds::Texts{starts, file.view<char>(file.layout.text, 0, file.header.text_bytes)});
  }
  for_each_range(count, [&](std::size_t begin, std::size_t end) {
    for (auto v = static_cast<Vertex>(std::max<std::size_t>(begin, 1)); v < end; ++v) {
      if (ids[v - 1] >= ids[v]) refuse("the file is damaged: its ids do not ascend");
    }
  });
  return ids;
}

BfgRows view_rows(const BfgFile& file, std::uint64_t first, std::uint64_t count, bool transposed) {
  const BfgHeader& header = file.header;
  if (first > header.vertices || count > header.vertices - first) {
    refuse(count, " rows from row ", first, " are out of range, since it has ", header.vertices);
  }
  if (transposed && file.directed() && !file.has_transpose())
    refuse("it holds no transpose; convert it again with --transpose");
  const BfgLayout::Rows& rows = transposed && file.directed() ? file.layout.transpose : file.layout.graph;
  const auto verify = [&](std::uint64_t start, std::uint64_t width, std::uint64_t begin, std::uint64_t end) {
    file.verify(start + begin * width, start + end * width);
  };

  verify(rows.offsets, header.offset_bytes, first, first + count + 1);
  const Offsets offsets = file.view_unsigned(header.offset_bytes, rows.offsets, first, count + 1);
  const auto [begin, end] = std::visit(
      [&](const auto& array) {
        if (!std::is_sorted(array.begin(), array.end()) || array[count] > header.arcs)
          refuse("the file is damaged: its offsets do not ascend");
        return std::pair<std::uint64_t, std::uint64_t>(array[0], array[count]);
      },
      offsets);
  verify(rows.targets, header.target_bytes, begin, end);
  verify(rows.weights, header.weight_bytes(), begin, end);
  const auto targets = file.view_unsigned(header.target_bytes, rows.targets, begin, end - begin);
  const auto is_vertex = [&](std::uint64_t target) { return target < header.vertices; };
  if (!std::visit([&](const auto& array) { return std::all_of(array.begin(), array.end(), is_vertex); },
                  targets)) {
    refuse("the file is damaged: an arc points past the last vertex");
  }
  return {header.vertices, header.arcs, file.directed(),
          offsets,         targets,     file.view_weights(rows.weights, begin, end - begin)};
}

LoadedGraph view_whole(Input& input, Reading reading, const LoadOptions& options) {
  const BfgFile file(input);
  require_room_for_vertices(file.header.vertices, options);
  if (file.header.target_bytes != sizeof(Vertex))
    refuse("its vertex numbers are 64 bits wide, so it can only be read in ranges of rows");
  file.verify(0, file.layout.body_bytes, options.progress);

  constexpr std::array kFields{Field::kPattern, Field::kInteger, Field::kInteger, Field::kReal, Field::kReal};
  reading.field = kFields.at(static_cast<std::size_t>(file.header.weight_type));
  reading.layout =
      concat("version ", file.header.version, file.has_transpose() ? ", with the transpose" : "");
  reading.entries = file.header.arcs;
  const bool weighted = options.purpose != Purpose::kHops || options.drop_zeros;
  LoadedGraph stored{view_graph(file, file.layout.graph, weighted), view_ids(file), std::move(reading),
                     std::nullopt};
  if (file.has_transpose()) stored.transpose = view_graph(file, file.layout.transpose, weighted);
  return stored;
}

}  // namespace

bool has_bfg_signature(std::string_view head) { return head.starts_with(kBfgSignature); }

LoadedGraph read_bfg(Input& input, Reading reading, const LoadOptions& options) {
  return reshape(view_whole(input, std::move(reading), options), true, options);
}

BfgRows read_bfg_rows(const std::string& path, std::uint64_t first, std::uint64_t count,
                      bool transposed) try {
  Input input(path, "", {});
  return view_rows(BfgFile(input), first, count, transposed);
} catch (const InputError& error) {
  throw InputError(path + ": " + error.what());
}

std::variant<std::int64_t, VertexIds> read_bfg_ids(const std::string& path) try {
  Input input(path, "", {});
  const BfgFile file(input);
  if (file.header.id_type == IdType::kConsecutive) return file.header.first_id;
  if (file.header.vertices > kMaxVertices)
    refuse("a graph of over ", kMaxVertices, " vertices must have consecutive ids");
  file.verify(file.layout.ids, file.layout.body_bytes);
  return view_ids(file);
} catch (const InputError& error) {
  throw InputError(path + ": " + error.what());
}

}  // namespace brushfire::detail
