// The bottom of the order, where degrees are a better guide than separators, and a cheaper one.
#include <brushfire/engine/hierarchy/order.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace brushfire::detail::hierarchy {
namespace {

/// Rounds go on while they take out this share of the vertices, which bounds their number.
constexpr Vertex kLeastPeeledShare = 64;

/// The graph in which the two neighbours of each vertex without a new number are joined.
Skeleton bypass(const Skeleton& graph, const std::vector<Vertex>& numbers) {
  Skeleton rest;
  rest.neighbours.reserve(graph.neighbours.size());
  for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
    if (numbers[vertex] == kNoVertex) continue;
    for (Vertex next : graph.row(vertex)) {
      if (numbers[next] == kNoVertex)
        next = graph.row(next)[0] != vertex ? graph.row(next)[0] : graph.row(next).back();
      if (next != vertex) rest.neighbours.push_back(numbers[next]);
    }
    rest.end_row_without_repeats();
  }
  return rest;
}

}  // namespace

/// A round takes no two neighbours, so a long street becomes a balanced tree, and not a path.
std::vector<Vertex> peel(Skeleton& graph, std::vector<Vertex>& order) {
  std::vector<Vertex> former(graph.vertices());
  std::iota(former.begin(), former.end(), 0);
  for (bool worthwhile = true; worthwhile;) {
    std::vector<Vertex> numbers(graph.vertices());
    const auto is_taken = [&](Vertex vertex) { return numbers[vertex] == kNoVertex; };
    Vertex kept = 0;
    for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
      if (graph.row(vertex).size() <= 2 && std::ranges::none_of(graph.row(vertex), is_taken)) {
        numbers[vertex] = kNoVertex;
        order.push_back(former[vertex]);
      } else {
        former[kept] = former[vertex];
        numbers[vertex] = kept++;
      }
    }
    worthwhile = graph.vertices() - kept > graph.vertices() / kLeastPeeledShare;
    former.resize(kept);
    graph = bypass(graph, numbers);
  }
  return former;
}

void order_by_degree(const Skeleton& graph, std::span<Vertex> part) {
  constexpr std::size_t kBits = 64;
  std::vector<Vertex> known(part.begin(), part.end());
  for (const Vertex vertex : part)
    known.insert(known.end(), graph.row(vertex).begin(), graph.row(vertex).end());
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  const auto place_of = [&](Vertex vertex) {
    return static_cast<std::size_t>(std::ranges::lower_bound(known, vertex) - known.begin());
  };

  struct Member {
    Vertex vertex;
    std::size_t place;
    std::span<std::uint64_t> row;        ///< A bit for itself, and for each neighbour.
    std::pair<std::size_t, int> cost{};  ///< Its degree, and then its height, which keeps the tree flat.
  };
  const std::size_t words = (known.size() + kBits - 1) / kBits;
  const auto bit = [](std::size_t place) { return std::uint64_t{1} << place % kBits; };
  std::vector<std::uint64_t> bits(part.size() * words);
  std::vector<Member> left;
  for (const Vertex vertex : part) {
    Member member{vertex, place_of(vertex), std::span(bits).subspan(left.size() * words, words)};
    member.row[member.place / kBits] |= bit(member.place);
    for (const Vertex next : graph.row(vertex)) {
      const std::size_t place = place_of(next);
      member.row[place / kBits] |= bit(place);
    }
    member.cost.first = graph.row(vertex).size() + 1;
    left.push_back(member);
  }
  for (Vertex& next : part) {
    std::swap(*std::ranges::min_element(left, {}, &Member::cost), left.back());
    const Member taken = left.back();
    left.pop_back();
    next = taken.vertex;
    for (Member& member : left) {
      if ((member.row[taken.place / kBits] & bit(taken.place)) == 0) continue;
      std::ranges::transform(member.row, taken.row, member.row.begin(), std::bit_or());
      member.row[taken.place / kBits] &= ~bit(taken.place);
      member.cost = {0, std::max(member.cost.second, taken.cost.second + 1)};
      for (const std::uint64_t word : member.row) member.cost.first += std::popcount(word);
    }
  }
}

}  // namespace brushfire::detail::hierarchy
