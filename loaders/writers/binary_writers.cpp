#include <brushfire/loaders/assembly/graph_access.hpp>
#include <brushfire/loaders/binary/bfg_layout.hpp>
#include <brushfire/loaders/binary/gap_layout.hpp>
#include <brushfire/loaders/io/memory.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/writers/writers.hpp>

namespace brushfire::detail {
namespace {

template <class T>
std::string_view bytes_of(const T* items, std::size_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

Graph checked_transpose(const Graph& graph) {
  require_memory((graph.arcs() + graph.vertices()) * (sizeof(Vertex) + sizeof(double)), "the transpose");
  return transpose(graph);
}

void write_gap_rows(const Graph& graph, bool weighted, OutputFile& file, const ProgressListener& progress) {
  std::vector<std::uint64_t> offsets;
  for (std::size_t row = 0; row <= graph.vertices(); offsets.clear()) {
    while (row <= graph.vertices() && offsets.size() < kRangeItems)
      offsets.push_back(offset_of(graph, row++));
    file.write(bytes_of(offsets.data(), offsets.size()));
  }
  std::vector<std::int32_t> words;
  for (std::uint64_t begin = 0; begin < graph.arcs(); begin += kRangeItems, words.clear()) {
    const std::uint64_t end = std::min(graph.arcs(), begin + kRangeItems);
    for_each_arc(graph, begin, end, [&](Vertex, Vertex to, auto weight) {
      words.push_back(static_cast<std::int32_t>(to));
      if (weighted) words.push_back(static_cast<std::int32_t>(weight));
    });
    file.write(bytes_of(words.data(), words.size()));
    if (progress) progress("writing", end, graph.arcs());
  }
}

/// Writes the body of a .bfg file, and then the checksums of its blocks.
class BfgBody {
 public:
  BfgBody(const BfgHeader& header, std::uint64_t bytes, OutputFile& file, const ProgressListener& progress)
      : header_(header), bytes_(bytes), file_(file), progress_(progress) {}

  /// Arrays must come in the order of their places.
  template <class T>
  void put(std::uint64_t start, const Array<T>& array) {
    pad_to(start);
    append(bytes_of(array.data(), array.size()));
  }

  void put(const BfgLayout::Rows& rows, const Graph& graph) {
    std::visit([&](const auto& offsets) { put(rows.offsets, offsets); }, graph.offsets());
    put(rows.targets, graph.targets());
    with_weights(graph, [&](const auto& weights) { put(rows.weights, weights); });
  }

  void finish() {
    pad_to(bytes_);
    flush();
    file_.write(bytes_of(checksums_.data(), checksums_.size()));
  }

 private:
  static constexpr std::size_t kBufferBytes = 16 * kBfgBlockBytes;

  void pad_to(std::uint64_t place) { append(std::string(place - flushed_ - buffer_.size(), '\0')); }

  void append(std::string_view bytes) {
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, kBufferBytes - buffer_.size());
      buffer_ += piece;
      bytes.remove_prefix(piece.size());
      if (buffer_.size() == kBufferBytes) flush();
    }
  }

  void flush() {
    for (std::size_t start = 0; start < buffer_.size(); start += kBfgBlockBytes) {
      checksums_.push_back(
          header_.block_checksum(checksums_.size(), std::string_view(buffer_).substr(start, kBfgBlockBytes)));
    }
    file_.write(buffer_);
    flushed_ += buffer_.size();
    buffer_.clear();
    if (progress_) progress_("writing", flushed_, bytes_);
  }

  const BfgHeader& header_;
  std::uint64_t bytes_;
  OutputFile& file_;
  const ProgressListener& progress_;
  std::string buffer_;
  std::uint64_t flushed_ = 0;
  std::vector<std::uint64_t> checksums_;
};

BfgHeader describe_bfg(const Graph& graph, const VertexIds& ids, bool with_transpose) {
  BfgHeader header{};
  kBfgSignature.copy(header.signature.data(), header.signature.size());
  header.version = kBfgVersion;
  header.flags =
      (graph.directed() ? 0 : BfgHeader::kUndirected) | (with_transpose ? BfgHeader::kHasTranspose : 0);
  header.vertices = graph.vertices();
  header.arcs = graph.arcs();
  header.offset_bytes = std::holds_alternative<Array<const std::uint32_t>>(graph.offsets()) ? 4 : 8;
  header.target_bytes = sizeof(Vertex);
  header.weight_type = static_cast<BfgHeader::WeightType>(graph.weights().index());
  header.id_type = static_cast<BfgHeader::IdType>(ids.storage().index());
  if (const auto* range = std::get_if<VertexIds::Consecutive>(&ids.storage())) header.first_id = range->first;
  if (const auto* texts = std::get_if<VertexIds::Texts>(&ids.storage()))
    header.text_bytes = texts->bytes.size();
  header.checksum = header.compute_checksum();
  return header;
}

}  // namespace

void write_gap(const Graph& graph, bool weighted, OutputFile& file, const ProgressListener& progress) {
  if (graph.vertices() > kMaxGapVertices)
    refuse(file.path(), ": GAP's formats hold at most ", kMaxGapVertices, " vertices; write .bfg");
  with_weights(graph, [&]<class Weight>(const Array<const Weight>&) {
    if (weighted && !std::is_same_v<Weight, std::int32_t>)
      refuse(file.path(), ": .wsg holds only integer weights of 32 bits; write .bfg");
  });
  const GapHeader header{static_cast<std::uint8_t>(graph.directed()), static_cast<std::int64_t>(graph.arcs()),
                         graph.vertices()};
  file.write(bytes_of(&header, 1));
  write_gap_rows(graph, weighted, file, progress);
  if (graph.directed()) write_gap_rows(checked_transpose(graph), weighted, file, progress);
}

void write_bfg(const Graph& graph, const VertexIds& ids, bool with_transpose, OutputFile& file,
               const ProgressListener& progress) {
  const BfgHeader header = describe_bfg(graph, ids, with_transpose);
  const BfgLayout layout(header);
  file.write(bytes_of(&header, 1));
  BfgBody body(header, layout.body_bytes, file, progress);
  body.put(layout.graph, graph);
  if (with_transpose) body.put(layout.transpose, checked_transpose(graph));
  if (const auto* numbers = std::get_if<VertexIds::Signed>(&ids.storage())) body.put(layout.ids, *numbers);
  if (const auto* numbers = std::get_if<VertexIds::Unsigned>(&ids.storage())) body.put(layout.ids, *numbers);
  if (const auto* texts = std::get_if<VertexIds::Texts>(&ids.storage())) {
    body.put(layout.ids, texts->starts);
    body.put(layout.text, texts->bytes);
  }
  body.finish();
}

}  // namespace brushfire::detail
