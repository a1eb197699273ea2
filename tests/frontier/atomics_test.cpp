#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "frontier/backends.hpp"
#include "frontier/samples.hpp"

// Operands are small integers and powers of i, so that every order of updates gives the same exact result.
namespace brushfire::test {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t kContenders = 1 << 17;

class Atomics : public OnBackend {
 protected:
  Cells apply(Operation operation, const Cells& cell, const Cells& operand, std::size_t times) {
    return primitives->apply(operation, {cell}, std::vector(times, operand)).cells.front();
  }
};
BRUSHFIRE_ON_BOTH_BACKENDS(Atomics);

Cells number(double real, double imag) {
  return {.narrow = {static_cast<float>(real), static_cast<float>(imag)}, .wide = {real, imag}};
}

Cells keyed(double key, Vertex payload) {
  return {.narrow_keyed = {static_cast<float>(key), payload}, .wide_keyed = {key, payload}};
}

/// Tells -0 from +0, and takes any NaN for any other.
bool same(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

MATCHER_P2(is_number, real, imag, "") {
  *result_listener << arg.narrow.real << "," << arg.narrow.imag << " and " << arg.wide.real << ","
                   << arg.wide.imag;
  return same(arg.narrow.real, real) && same(arg.narrow.imag, imag) && same(arg.wide.real, real) &&
         same(arg.wide.imag, imag);
}

MATCHER_P2(is_keyed, key, payload, "") {
  return same(arg.narrow_keyed.key, key) && same(arg.wide_keyed.key, key) &&
         arg.narrow_keyed.payload == Vertex(payload) && arg.wide_keyed.payload == Vertex(payload);
}

TEST_P(Atomics, AddShowsEachCallerADifferentWholeValue) {
  Cells operand = number(1, -2);
  operand.integer = -3;
  for (const std::size_t cells : {1, 2, 4096}) {
    const Applied applied =
        primitives->apply(Operation::kAdd, std::vector<Cells>(cells), {kContenders, operand});
    const double each = double{kContenders} / static_cast<double>(cells);
    EXPECT_THAT(applied.cells, testing::Each(is_number(each, -2 * each)));
    EXPECT_EQ(applied.cells.back().integer, -3 * each);
    std::vector<int> narrow_seen(kContenders), wide_seen(kContenders);
    for (std::size_t i = 0; i < kContenders; ++i) {
      const Cells& before = applied.returned[i];
      ASSERT_TRUE(before.narrow.imag == -2 * before.narrow.real && before.wide.imag == -2 * before.wide.real);
      ASSERT_EQ(++narrow_seen.at(static_cast<std::size_t>(before.narrow.real) * cells + i % cells), 1);
      ASSERT_EQ(++wide_seen.at(static_cast<std::size_t>(before.wide.real) * cells + i % cells), 1);
    }
  }
}

TEST_P(Atomics, AddPartsLosesNothing) {
  EXPECT_THAT(apply(Operation::kAddParts, number(5, 5), number(1, -2), kContenders),
              is_number(5.0 + kContenders, 5 - 2.0 * kContenders));
}

TEST_P(Atomics, MultiplyTurnsTheValueOnceForEachCaller) {
  const Applied applied =
      primitives->apply(Operation::kMultiply, {number(3, 4)}, {kContenders + 1, number(0, 1)});
  EXPECT_THAT(applied.cells.front(), is_number(-4, 3));
  const auto saw_start = [](const Cells& before) { return before.wide == Complex<double>{3, 4}; };
  EXPECT_EQ(std::ranges::count_if(applied.returned, saw_start), kContenders / 4 + 1);
}

TEST_P(Atomics, NanNeitherSpinsNorSpreadsFurtherThanArithmeticDoes) {
  for (const Operation add : {Operation::kAdd, Operation::kAddParts}) {
    EXPECT_THAT(apply(add, number(kNan, 0), number(1, 1), 20'000), is_number(kNan, 20'000));
    EXPECT_THAT(apply(add, number(0, 0), number(1, kNan), 20'000), is_number(20'000, kNan));
  }
  EXPECT_THAT(apply(Operation::kMultiply, number(kNan, 1), number(0, 1), 20'000), is_number(kNan, kNan));
}

TEST_P(Atomics, ZerosKeepTheirSigns) {
  for (const Operation add : {Operation::kAdd, Operation::kAddParts})
    EXPECT_THAT(apply(add, number(-0.0, -0.0), number(-0.0, 0.0), 20'000), is_number(-0.0, 0.0));
  EXPECT_THAT(apply(Operation::kMultiply, number(0.0, 0.0), number(-1, 0), 1), is_number(-0.0, 0.0));
  const Applied negated =
      primitives->apply(Operation::kNegate, {number(0.0, -0.0)}, {kContenders + 1, Cells{}});
  EXPECT_THAT(negated.cells.front(), is_number(-0.0, 0.0));
  for (const Cells& read : negated.returned) {
    ASSERT_NE(std::signbit(read.narrow.real), std::signbit(read.narrow.imag));
    ASSERT_NE(std::signbit(read.wide.real), std::signbit(read.wide.imag));
  }
}

TEST_P(Atomics, MinKeepsTheLeastKeyWithItsOwnPayload) {
  std::vector<Cells> offers;
  for (Vertex i = 0; i < kContenders; ++i) offers.push_back(keyed(i % 7 == 3 ? kNan : 100.0 - i, i));
  const Applied applied = primitives->apply(Operation::kMin, {keyed(kNan, 0), keyed(1e9, 0)}, offers);
  // The last offer is NaN.
  EXPECT_THAT(applied.cells[0], is_keyed(102.0 - kContenders, kContenders - 2));
  EXPECT_THAT(applied.cells[1], is_keyed(103.0 - kContenders, kContenders - 3));
}

TEST_P(Atomics, MinGivesATieToExactlyOneCaller) {
  std::vector<Cells> offers;
  for (Vertex i = 0; i < kContenders; ++i) offers.push_back(keyed(i % 2 == 0 ? 0.0 : -0.0, i));
  const Applied applied = primitives->apply(Operation::kMin, {keyed(1, 0)}, offers);
  const Cells& cell = applied.cells.front();
  for (Vertex i = 0; i < kContenders; ++i) {
    ASSERT_EQ(applied.returned[i].narrow_keyed.payload, i == cell.narrow_keyed.payload);
    ASSERT_EQ(applied.returned[i].wide_keyed.payload, i == cell.wide_keyed.payload);
  }
  EXPECT_EQ(std::signbit(cell.wide_keyed.key), cell.wide_keyed.payload % 2 == 1);
  EXPECT_THAT(apply(Operation::kMin, keyed(0.0, 1), keyed(-0.0, 2), 100), is_keyed(0.0, 1));
  EXPECT_THAT(apply(Operation::kMin, keyed(kNan, 1), keyed(kNan, 2), 100), is_keyed(kNan, 1));
}

#ifdef BRUSHFIRE_TEST_GPU

TEST(GpuAtomics, BlocksOfAnyShapeCombineTheirValuesFirst) {
  BRUSHFIRE_NEED_GPU();
  for (const BlockShape shape : {BlockShape{1024, 1, 1}, {5, 7, 3}, {33, 1, 1}, {3, 1, 1}, {1, 1, 1}}) {
    std::vector<Cells> terms, factors, offers;
    std::complex<double> sum;
    std::complex<double> product(3, 4);
    const Ids ids = random_ids(std::size_t{101} * shape[0] * shape[1] * shape[2], 6);
    for (const Vertex id : ids) {
      terms.push_back(number(id, 1));
      terms.back().integer = id;
      sum += std::complex<double>(id, 1);
      factors.push_back(id % 3 == 0 ? number(0, 1) : number(-1, 0));
      product *= id % 3 == 0 ? std::complex<double>(0, 1) : -1;
      offers.push_back(keyed(id % 2 == 0 ? kNan : id, 1000 + id));
    }
    offers[offers.size() / 3] = keyed(-1, 77);
    const Cells added = on_gpu::apply_by_block(Operation::kAdd, {}, terms, shape);
    EXPECT_THAT(added, is_number(sum.real(), sum.imag()));
    EXPECT_EQ(added.integer, sum.real());
    EXPECT_THAT(on_gpu::apply_by_block(Operation::kAddParts, {}, terms, shape),
                is_number(sum.real(), sum.imag()));
    EXPECT_THAT(on_gpu::apply_by_block(Operation::kMultiply, number(3, 4), factors, shape),
                is_number(product.real(), product.imag()));
    EXPECT_THAT(on_gpu::apply_by_block(Operation::kMin, keyed(kNan, 0), offers, shape), is_keyed(-1, 77));
    EXPECT_THAT(
        on_gpu::apply_by_block(Operation::kAdd, number(-0.0, 1), {ids.size(), number(-0.0, kNan)}, shape),
        is_number(-0.0, kNan));
  }
}

TEST(GpuAtomics, LanesThatArriveApartLoseNoUpdate) {
  BRUSHFIRE_NEED_GPU();
  const std::vector cells(2000, Cells{.narrow = {2, 3}, .wide_keyed = {1e9, 0}});
  const auto wrong = [&](Operation operation, auto is_right) {
    return std::ranges::count_if(on_gpu::apply_in_waves(operation, cells), [&](const Cells& cell) {
      return !is_right(cell) || cell.narrow != Complex<float>{-2, -3};
    });
  };
  EXPECT_EQ(wrong(Operation::kAdd, [](const Cells& cell) { return cell.wide.real == 1000; }), 0);
  EXPECT_EQ(wrong(Operation::kMin, [](const Cells& cell) { return cell.wide_keyed.payload == 617; }), 0);
}

#endif

}  // namespace
}  // namespace brushfire::test
