#include <brushfire/distributed/validator.hpp>

#include "shares.hpp"
#include "support/scratch.hpp"

namespace brushfire::test {
namespace {

TEST(Proof, FindsEachKindOfFault) {
  for_each_team([](const Team& team) {
    // 0 -> 1 and 0 -> 4 weigh 2. The ring 1, 2, 3 weighs nothing. 1 -> 4 weighs 5, and 5 is out of reach.
    const auto array = []<class T>(std::initializer_list<T> items) { return Array<const T>::copy_of(items); };
    const Graph whole(array({0U, 2U, 4U, 5U, 6U, 6U, 6U}), array({1U, 4U, 2U, 4U, 3U, 1U}),
                      array({2, 2, 0, 5, 0, 0}));
    Random random(team.group.size());
    const distributed::Graph graph(team.communicator, share_of(whole, team.group, random));
    constexpr std::int64_t kFar = kUnreached<std::int64_t>;
    constexpr GlobalVertex kNone = distributed::kNoGlobalVertex;
    const auto fault_with = [&](Vertex vertex, std::int64_t distance, GlobalVertex parent) {
      std::vector<std::int64_t> distances{0, 2, 2, 2, 2, kFar};
      std::vector<GlobalVertex> parents{0, 0, 1, 2, 0, kNone};
      distances[vertex] = distance;
      parents[vertex] = parent;
      const GlobalVertex source = 0;
      return find_fault(graph, {Metric::kWeights, {&source, 1}},
                        Array(std::span(distances).subspan(graph.first(), graph.owned())),
                        std::span(parents).subspan(graph.first(), graph.owned()))
          .value_or("valid");
    };
    EXPECT_EQ(fault_with(0, 0, 0), "valid");
    EXPECT_TRUE(mentions(fault_with(4, 7, 1), {"vertex 4 is 7", "it is 2"}));
    EXPECT_TRUE(mentions(fault_with(4, kFar, kNone), {"vertex 4 is unreached"}));
    EXPECT_TRUE(mentions(fault_with(4, 1, 0), {"vertex 4", "slack"}));
    EXPECT_TRUE(mentions(fault_with(4, 2, 3), {"vertex 4", "no arc"}));
    EXPECT_TRUE(mentions(fault_with(4, 2, kNone), {"no parent"}));
    EXPECT_TRUE(mentions(fault_with(5, kFar, 0), {"has a parent"}));
    EXPECT_TRUE(mentions(fault_with(1, 2, 3), {"cycle"}));
    EXPECT_TRUE(mentions(fault_with(0, 0, 1), {"source 0"}));
  });
}

}  // namespace
}  // namespace brushfire::test
