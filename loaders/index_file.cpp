// Files of version 1 must stay readable.
#include <brushfire/engine/edges.hpp>
#include <brushfire/loaders/index_file.hpp>
#include <brushfire/loaders/io/memory.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>

namespace brushfire {
namespace {

using detail::refuse;

struct IndexHeader {
  static constexpr std::array<char, 8> kSignature{'\x89', 'B', 'F', 'I', '\r', '\n', '\x1a', '\n'};
  static constexpr std::uint32_t kVersion = 1;
  static constexpr std::uint32_t kUndirected = 1;
  static constexpr std::uint32_t kHasIds = 2;

  std::array<char, 8> signature = kSignature;
  std::uint32_t version = kVersion;
  std::uint32_t flags = 0;
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  // Both count as the alternatives of `Weights` and `VertexIds::Storage` do.
  std::uint32_t weight_type = 0;
  std::uint32_t id_type = 0;
  std::int64_t first_id = 0;
  std::uint64_t text_bytes = 0;
  std::uint64_t checksum = 0;

  [[nodiscard]] std::uint64_t compute_checksum() const {
    return XXH3_64bits(this, offsetof(IndexHeader, checksum));
  }
};
static_assert(sizeof(IndexHeader) == 64);

template <class T>
std::string_view bytes_in(const T* items, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

/// Each array is followed by its checksum. The one before is its seed, which ties it to its file and its
/// place.
std::uint64_t chained_checksum(std::string_view bytes, std::uint64_t before) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), before);
}

class IndexReader {
 public:
  explicit IndexReader(const std::string& path) : file_(detail::File::open(path)) {
    if (!file_.size()) refuse("an index must be a plain file, and not a pipe");
    size_ = *file_.size();
    file_.read_at(0, &header_, std::min<std::size_t>(size_, sizeof(header_)));
    if (size_ < header_.signature.size() || header_.signature != IndexHeader::kSignature)
      refuse("it is no route index; 'brushfire index' and RouteIndex.save write one");
    if (size_ < sizeof(header_)) refuse_damage("it ends within its header");
    if (header_.version != IndexHeader::kVersion) {
      refuse("the index has version ", header_.version, ", and this Brushfire reads version ",
             IndexHeader::kVersion, "; it is newer or damaged, so build it again");
    }
    checksum_ = header_.compute_checksum();
    if (checksum_ != header_.checksum) refuse_damage("its header does not match its checksum");
    if (header_.vertices > kMaxVertices || header_.flags > (IndexHeader::kUndirected | IndexHeader::kHasIds))
      refuse_damage("its header is impossible");
  }

  IndexFile read() {
    const Array<const Vertex> order = next<Vertex>(header_.vertices, "order");
    const Array<const Vertex> from = next<Vertex>(header_.edges, "sources");
    const Array<const Vertex> to = next<Vertex>(header_.edges, "targets");
    const EdgeOptions options{static_cast<Vertex>(header_.vertices),
                              (header_.flags & IndexHeader::kUndirected) != 0};
    const auto weighed_by = [&](const auto& weights) {
      return from_edges(from.span(), to.span(), weights.span(), options);
    };
    Graph graph = [&] {
      switch (header_.weight_type) {
        case 0:
          return from_edges(from.span(), to.span(), {}, options);
        case 1:
          return weighed_by(next<std::int32_t>(header_.edges, "weights"));
        case 2:
          return weighed_by(next<std::int64_t>(header_.edges, "weights"));
        case 3:
          return weighed_by(next<float>(header_.edges, "weights"));
        case 4:
          return weighed_by(next<double>(header_.edges, "weights"));
        default:
          refuse_damage("its weights have no known type");
      }
    }();
    VertexIds ids = (header_.flags & IndexHeader::kHasIds) != 0 ? read_ids() : VertexIds();
    if (position_ != size_) refuse_damage("it goes on past its end");
    return {std::move(graph), order, std::move(ids)};
  }

 private:
  template <class... Parts>
  [[noreturn]] static void refuse_damage(const Parts&... parts) {
    refuse("the index is damaged: ", parts..., "; build it again");
  }

  template <class T>
  Array<const T> next(std::uint64_t count, std::string_view name) {
    const std::uint64_t left = size_ - position_;
    if (left < sizeof(checksum_) || count > (left - sizeof(checksum_)) / sizeof(T))
      refuse_damage("it ends within its ", name);
    detail::require_memory(count * sizeof(T), "the index");
    const Array<T> items(count);
    const std::uint64_t seed = checksum_;
    file_.read_at(position_, items.data(), count * sizeof(T));
    file_.read_at(position_ += count * sizeof(T), &checksum_, sizeof(checksum_));
    position_ += sizeof(checksum_);
    if (checksum_ != chained_checksum(bytes_in(items.data(), count), seed))
      refuse_damage("the checksum of its ", name, " is wrong");
    return items;
  }

  VertexIds read_ids() {
    const auto vertices = static_cast<Vertex>(header_.vertices);
    if (header_.id_type == 0 &&
        header_.first_id <= std::numeric_limits<std::int64_t>::max() - std::max(vertices, 1U) + 1)
      return VertexIds::counting_from(header_.first_id, vertices);
    if (header_.id_type == 1) return VertexIds(next<std::int64_t>(vertices, "ids"));
    if (header_.id_type == 2) return VertexIds(next<std::uint64_t>(vertices, "ids"));
    if (header_.id_type != 3) refuse_damage("its ids are impossible");
    const Array<const std::uint64_t> starts = next<std::uint64_t>(header_.vertices + 1, "ids");
    if (!std::ranges::is_sorted(starts) || starts[vertices] != header_.text_bytes)
      refuse_damage("its ids overlap");
    return VertexIds(VertexIds::Texts{starts, next<char>(header_.text_bytes, "ids")});
  }

  detail::File file_;
  std::uint64_t size_ = 0;
  IndexHeader header_;
  std::uint64_t position_ = sizeof(IndexHeader);
  std::uint64_t checksum_ = 0;
};

}  // namespace

void save_index(const IndexFile& index, OutputFile& file) {
  const Vertex vertices = index.graph.vertices();
  if (index.order.size() != vertices || (index.ids.size() != 0 && index.ids.size() != vertices))
    refuse("the order, and the ids if there are any, need an entry for each of the ", vertices, " vertices");
  const EdgeList edges = list_edges(index.graph);
  const VertexIds::Storage& ids = index.ids.storage();
  const auto* const run = std::get_if<VertexIds::Consecutive>(&ids);
  const auto* const texts = std::get_if<VertexIds::Texts>(&ids);
  IndexHeader header{.flags = (index.graph.directed() ? 0 : IndexHeader::kUndirected) |
                              (index.ids.size() != 0 ? IndexHeader::kHasIds : 0),
                     .vertices = vertices,
                     .edges = edges.from.size(),
                     .weight_type = static_cast<std::uint32_t>(edges.weights.index()),
                     .id_type = static_cast<std::uint32_t>(ids.index()),
                     .first_id = run != nullptr ? run->first : 0,
                     .text_bytes = texts != nullptr ? texts->bytes.size() : 0};
  std::uint64_t checksum = header.checksum = header.compute_checksum();
  file.write(bytes_in(&header));
  const auto write = [&](const auto& array) {
    if constexpr (requires { array.data(); }) {
      checksum = chained_checksum(bytes_in(array.data(), array.size()), checksum);
      file.write(bytes_in(array.data(), array.size()));
      file.write(bytes_in(&checksum));
    }
  };
  for (const auto& array : {index.order, edges.from, edges.to}) write(array);
  std::visit(write, edges.weights);
  if (index.ids.size() == 0) return;
  std::visit(write, ids);
  if (texts == nullptr) return;
  write(texts->starts);
  write(texts->bytes);
}

void save_index(const IndexFile& index, const std::string& path) {
  OutputFile file(path);
  save_index(index, file);
  file.commit();
}

IndexFile load_index(const std::string& path) try {
  return IndexReader(path).read();
} catch (const InputError& error) {
  refuse(path, ": ", error.what());
}

}  // namespace brushfire
