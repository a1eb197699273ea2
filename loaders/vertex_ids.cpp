#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/text/number.hpp>
#include <brushfire/loaders/vertex_ids.hpp>

namespace brushfire {

Vertex VertexIds::size() const {
  if (const auto* range = std::get_if<Consecutive>(&storage_)) return range->count;
  if (const auto* ids = std::get_if<Signed>(&storage_)) return static_cast<Vertex>(ids->size());
  if (const auto* ids = std::get_if<Unsigned>(&storage_)) return static_cast<Vertex>(ids->size());
  return static_cast<Vertex>(std::get<Texts>(storage_).starts.size() - 1);
}

VertexIds::Id VertexIds::operator[](Vertex vertex) const {
  if (const auto* range = std::get_if<Consecutive>(&storage_)) return range->first + vertex;
  if (const auto* ids = std::get_if<Signed>(&storage_)) return (*ids)[vertex];
  if (const auto* ids = std::get_if<Unsigned>(&storage_)) return (*ids)[vertex];
  const auto& [starts, bytes] = std::get<Texts>(storage_);
  return std::string_view(bytes.data() + starts[vertex], starts[vertex + 1] - starts[vertex]);
}

std::string VertexIds::spell(Vertex vertex) const {
  return std::visit([](auto id) { return detail::concat(id); }, (*this)[vertex]);
}

std::optional<Vertex> VertexIds::find(std::string_view id) const {
  Id wanted = id;
  if (std::holds_alternative<Unsigned>(storage_)) {
    const auto number = detail::parse_exactly<std::uint64_t>(id);
    if (!number) return std::nullopt;
    wanted = *number;
  } else if (!are_text()) {
    const auto number = detail::parse_number(id).whole();
    if (!number) return std::nullopt;
    if (const auto* range = std::get_if<Consecutive>(&storage_)) {
      const std::uint64_t place =
          static_cast<std::uint64_t>(*number) - static_cast<std::uint64_t>(range->first);
      return place < range->count ? std::optional(static_cast<Vertex>(place)) : std::nullopt;
    }
    wanted = *number;
  }
  Vertex low = 0;
  for (Vertex high = size(); low < high;) {
    const Vertex middle = low + (high - low) / 2;
    if ((*this)[middle] < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < size() && (*this)[low] == wanted ? std::optional(low) : std::nullopt;
}

bool VertexIds::are_consecutive_from(std::int64_t first) const {
  const auto* range = std::get_if<Consecutive>(&storage_);
  return range != nullptr && range->first == first;
}

std::string VertexIds::describe() const {
  if (size() == 0) return "none";
  const Vertex last = size() - 1;
  if (are_text())
    return detail::concat("texts from ", detail::quote(spell(0)), " to ", detail::quote(spell(last)));
  const bool gaps = !std::holds_alternative<Consecutive>(storage_);
  return detail::concat("from ", spell(0), " to ", spell(last), gaps ? ", with gaps" : "");
}

}  // namespace brushfire
