// How shares make a graph: what is refused, and sizes past 32 bits.
#include <algorithm>
#include <cstdlib>

#include "ranks.hpp"
#include "support/scratch.hpp"

namespace brushfire::test {
namespace {

TEST(Shares, ThatFormNoGraphAreRefusedOnEveryRank) {
  const Group world(MPI_COMM_WORLD);
  const auto error_after = [&](const std::function<void(distributed::Share&)>& damage) {
    const std::vector<std::uint32_t> offsets{0, 1};
    distributed::Share share{world.rank(), Array(std::span(offsets)),
                             Array<GlobalVertex>::copy_of(std::vector<GlobalVertex>{0})};
    if (world.rank() == 1) damage(share);
    return error_of<InputError>([&] { distributed::Graph(MPI_COMM_WORLD, share); });
  };
  const auto far = Array<GlobalVertex>::copy_of(std::vector{GlobalVertex{1} << 32});
  EXPECT_TRUE(mentions(error_after([&](auto& share) { share.targets = far; }), {"vertex 4294967296"}));
  EXPECT_TRUE(mentions(error_after([](auto& share) { share.first = 7; }), {"rank 1 starts at vertex 7"}));
  EXPECT_TRUE(mentions(error_after([](auto& share) { share.targets = {}; }), {"offsets of rank 1"}));
  EXPECT_TRUE(
      mentions(error_after([](auto& share) { share.symmetry = Symmetry::kUndirected; }), {"directed"}));
  const auto real = Array<const double>::copy_of(std::vector{0.5});
  EXPECT_TRUE(mentions(error_after([&](auto& share) { share.weights = real; }), {"weights"}));
}

class Huge : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("BRUSHFIRE_MPI_HUGE") == nullptr) GTEST_SKIP() << "needs BRUSHFIRE_MPI_HUGE=1, and 64 GB";
  }

  Group world{MPI_COMM_WORLD};
};

TEST_F(Huge, AMessageMayPass31BitsOfItems) {
  constexpr std::uint64_t kItems = (std::uint64_t{1} << 31) + 4099;
  const Array<std::uint8_t> items(world.rank() < 2 ? kItems : 0);
  std::ranges::fill(items, 0);
  for (std::uint64_t i = 0; world.rank() == 0 && i < kItems; i += 4099) items[i] = 1;
  detail::mpi::Starts outgoing(world.size() + 1, world.rank() == 0 ? kItems : 0);
  outgoing[0] = outgoing[1] = 0;
  EXPECT_EQ(world.exchange(items.data(), outgoing, items.data(), 1).back(), world.rank() == 1 ? kItems : 0);
  for (std::uint64_t i = 0; i < items.size(); i += 4099) EXPECT_EQ(items[i], 1);
}

TEST_F(Huge, AGraphMayPass32BitsOfVertices) {
  // Each rank's last vertex has an arc to the next one's.
  const std::uint64_t rows = (std::uint64_t{1} << 32) / world.size() + 1000;
  const Array<std::uint32_t> offsets(rows + 1);
  std::ranges::fill(offsets, 0);
  offsets[rows] = 1;
  const std::vector<GlobalVertex> next{((world.rank() + 1) % world.size() + 1) * rows - 1};
  const distributed::Share share{world.rank() * rows, Array<const std::uint32_t>(offsets),
                                 Array(std::span(next))};
  distributed::Context context({MPI_COMM_WORLD, share}, {.backend = Backend::kCpu, .indexes = false});
  const GlobalVertex last = world.size() * rows - 1;
  const auto paths = distributed::bfs(context, {&last, 1});
  EXPECT_EQ(paths.distance(last - rows), Distance(static_cast<std::int64_t>(world.size() - 1)));
  EXPECT_EQ(paths.distance(last - (std::uint64_t{1} << 32)), std::nullopt);
}

TEST(Layout, NumbersVerticesPast32Bits) {
  constexpr std::uint64_t kRows = 1'200'000'000;
  const auto group = std::make_shared<Group>(MPI_COMM_WORLD);
  const detail::mpi::Layout layout(group, {group->rank() * kRows, kRows});
  EXPECT_EQ(layout.vertices(), group->size() * kRows);
  EXPECT_EQ(layout.owner_of(layout.vertices() - 1), group->size() - 1);
  const GlobalVertex last = layout.own().end() - 1;
  EXPECT_EQ(layout.rows_among({&last, 1}, "source"), std::vector<Vertex>{kRows - 1});
  EXPECT_EQ(layout.global(kRows - 1), last);
}

}  // namespace
}  // namespace brushfire::test
