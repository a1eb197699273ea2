#include <brushfire/algorithms/route_index.hpp>
#include <brushfire/engine/edges.hpp>
#include <brushfire/loaders/index_file.hpp>

#include <gmock/gmock.h>

#include "support/backends.hpp"
#include "support/scratch.hpp"

namespace brushfire::test {
namespace {

const std::string kVersion1Index = BRUSHFIRE_SAMPLES "/version1.bfi";

std::string refusal_of(const std::string& path) try {
  load_index(path);
  return "";
} catch (const InputError& error) {
  return error.what();
}

TEST(IndexFile, Version1StillLoads) {
  const IndexFile file = load_index(kVersion1Index);
  const RouteIndex index(PreparedGraph(file.graph), {.order = file.order.span()});
  const Vertex oslo = file.ids.find("Oslo").value();
  const Vertex kiel = file.ids.find("Kiel").value();
  EXPECT_EQ(index.distance(oslo, kiel), Distance(17.5));
  EXPECT_THAT(index.route(oslo, kiel), testing::ElementsAre(oslo, file.ids.find("Malmo").value(), kiel));
  EXPECT_EQ(index.distance(kiel, oslo), Distance(20.0));
}

TEST(IndexFile, KeepsEdgesWeightsAndOrder) {
  const Scratch scratch;
  Random random(6);
  for (const Weighing weighing : kWeighings) {
    for (const Symmetry symmetry : {Symmetry::kDirected, Symmetry::kUndirected}) {
      const Graph graph = make_graph(uniform(50, 90, random), symmetry, weighing, random);
      const RouteIndex index{PreparedGraph(graph)};
      save_index({graph, index.order(), VertexIds::counting_from(-3, 50)}, scratch.path("saved"));
      const IndexFile file = load_index(scratch.path("saved"));
      const RouteIndex loaded(PreparedGraph(file.graph), {.order = file.order.span()});
      EXPECT_TRUE(file.ids.are_consecutive_from(-3));
      EXPECT_EQ(file.graph.directed(), graph.directed());
      for (Vertex target = 0; target < 50; ++target) {
        EXPECT_EQ(loaded.distance(7, target), index.distance(7, target));
        EXPECT_EQ(loaded.edges(7, target), index.edges(7, target));
      }
    }
  }
}

TEST(IndexFile, AnyChangedMissingOrAddedByteIsRefused) {
  const Scratch scratch;
  const std::string whole = read_file(kVersion1Index);
  ASSERT_EQ(refusal_of(scratch.write("whole", whole)), "");
  EXPECT_TRUE(mentions(refusal_of(scratch.write("long", whole + '\0')), {"long: ", "past its end"}));
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] ^= 0x10;
    const char* const cause = place < 8 ? "no route index" : "damaged";
    EXPECT_TRUE(mentions(refusal_of(scratch.write("changed", changed)), {cause})) << place;
    EXPECT_TRUE(mentions(refusal_of(scratch.write("short", whole.substr(0, place))), {cause})) << place;
  }
}

}  // namespace
}  // namespace brushfire::test
