#pragma once

#include <brushfire/frontier/array.hpp>
#include <brushfire/frontier/vertex.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace brushfire {

/// What a file calls each vertex. Ids ascend with the vertices: numbers by value, texts by their bytes.
class VertexIds {
 public:
  struct Consecutive {
    std::int64_t first = 0;
    Vertex count = 0;
  };
  using Signed = Array<const std::int64_t>;
  using Unsigned = Array<const std::uint64_t>;
  /// The id of vertex v is bytes[starts[v]] up to bytes[starts[v + 1]].
  struct Texts {
    Array<const std::uint64_t> starts;
    Array<const char> bytes;
  };
  using Storage = std::variant<Consecutive, Signed, Unsigned, Texts>;
  using Id = std::variant<std::int64_t, std::uint64_t, std::string_view>;

  VertexIds() : storage_(Consecutive{0, 0}) {}
  explicit VertexIds(Storage storage) : storage_(std::move(storage)) {}
  static VertexIds counting_from(std::int64_t first, Vertex count) {
    return VertexIds(Consecutive{first, count});
  }

  [[nodiscard]] Vertex size() const;
  [[nodiscard]] Id operator[](Vertex vertex) const;
  [[nodiscard]] std::string spell(Vertex vertex) const;
  [[nodiscard]] std::optional<Vertex> find(std::string_view id) const;

  [[nodiscard]] bool are_text() const { return std::holds_alternative<Texts>(storage_); }
  [[nodiscard]] bool are_consecutive_from(std::int64_t first) const;
  /// Such as "from 1 to 34", for people.
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] const Storage& storage() const { return storage_; }

 private:
  Storage storage_;
};

}  // namespace brushfire
