#include "loading.hpp"

#include <brushfire/loaders/bfg_rows.hpp>
#include <brushfire/loaders/binary/bfg_layout.hpp>
#include <brushfire/loaders/generate.hpp>

#include <cstring>

namespace brushfire::test {
namespace {

template <class T>
std::string bytes_of(std::initializer_list<T> items) {
  return {reinterpret_cast<const char*>(items.begin()), items.size() * sizeof(T)};
}

/// An undirected GAP file, as its own writer lays it out.
std::string gap_file(std::initializer_list<std::int64_t> offsets, std::initializer_list<std::int32_t> words) {
  const auto vertices = static_cast<std::int64_t>(offsets.size()) - 1;
  return bytes_of<char>({0}) + bytes_of({*(offsets.end() - 1), vertices}) + bytes_of(offsets) +
         bytes_of(words);
}

std::string with_flipped_bit(std::string bytes, std::size_t bit) {
  bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ 1 << bit % 8);
  return bytes;
}

using Gap = Loading;

TEST_F(Gap, CountsFromZero) {
  EXPECT_EQ(outcome("g.sg", gap_file({0, 1, 2, 2}, {1, 0})), "0>1 1>0");
  EXPECT_EQ(outcome("g.wsg", gap_file({0, 1, 2}, {1, 9, 0, 9})), "0>1:9 1>0:9");
  EXPECT_EQ(outcome_of(sample("kite.wsg")), "0>1:7 0>2:2 1>3:1 2>1:3 3>3:0");
}

TEST_F(Gap, SortsRowsAndMergesParallelArcs) {
  EXPECT_EQ(outcome("g.wsg", gap_file({0, 3, 5, 6}, {2, 1, 1, 9, 1, 4, 0, 4, 0, 9, 0, 1})),
            "0>1:4 0>2:1 1>0:4 2>0:1");
}

TEST_F(Gap, TakesTheOptionsThatShapeAGraph) {
  options.reverse = true;
  options.drop_zeros = true;
  options.purpose = Purpose::kHops;
  EXPECT_EQ(outcome_of(sample("kite.wsg")), "1>0 1>2 2>0 3>1");
}

TEST_F(Gap, KeepsANegativeWeightOrTakesItsMagnitude) {
  const std::string file = gap_file({0, 1, 2}, {1, -9, 0, -9});
  options.purpose = Purpose::kLengths;
  EXPECT_EQ(outcome("g.wsg", file), "0>1:-9 1>0:-9");
  options.weights = WeightRule::kAbs;
  EXPECT_EQ(outcome("g.wsg", file), "0>1:9 1>0:9");
}

TEST_F(Gap, RefusesAFalseClaimToBeUndirected) {
  EXPECT_TRUE(mentions(outcome("g.sg", gap_file({0, 1, 1}, {1})), {"corrupt", "no mirror"}));
  EXPECT_TRUE(mentions(outcome("g.wsg", gap_file({0, 1, 2}, {1, 9, 0, 8})), {"corrupt", "no mirror"}));
}

TEST_F(Gap, RefusesADirectedFileWithAnyBitFlippedOrAnyEndCutOff) {
  const std::string file = read_file(sample("kite.wsg"));
  for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
    ASSERT_TRUE(mentions(outcome("g.wsg", with_flipped_bit(file, bit)), {"refused", "corrupt"})) << bit;
  }
  for (std::size_t size = 1; size < file.size(); ++size) {
    ASSERT_TRUE(mentions(outcome("g.wsg", file.substr(0, size)), {"refused", "truncated"})) << size;
  }
}

using Bfg = Loading;

TEST_F(Bfg, ReadsAFileOfVersionOneForAllTime) {
  const LoadedGraph loaded = load_graph(sample("version1.bfg"));
  EXPECT_EQ(arcs_of(loaded.graph, loaded.ids),
            "ash>birch:0.5 ash>cedar:2.25 cedar>birch:1e-09 red oak>ash:3");
  EXPECT_EQ(arcs_of(loaded.transpose.value(), loaded.ids),
            "ash>red oak:3 birch>ash:0.5 birch>cedar:1e-09 cedar>ash:2.25");
}

TEST_F(Bfg, TurnsRoundWithOrWithoutAStoredTranspose) {
  const LoadedGraph loaded = load_graph(sample("version1.bfg"));
  options.reverse = true;
  EXPECT_EQ(outcome_of(sample("version1.bfg")), arcs_of(loaded.transpose.value(), loaded.ids));
  EXPECT_EQ(outcome_of(save(loaded.graph, loaded.ids, "plain.bfg")),
            arcs_of(loaded.transpose.value(), loaded.ids));
}

TEST_F(Bfg, RefusesAFileWithAnyByteChangedCutOffOrAdded) {
  const std::string file = read_file(sample("version1.bfg"));
  options.purpose = Purpose::kHops;
  for (std::size_t byte = 0; byte < file.size(); ++byte) {
    ASSERT_TRUE(
        mentions(outcome("g.bfg", with_flipped_bit(file, 8 * byte + byte % 8)), {"refused", "damaged"}))
        << byte;
    ASSERT_TRUE(mentions(outcome("g.bfg", file.substr(0, byte)), {"refused"})) << byte;
  }
  EXPECT_TRUE(mentions(outcome("g.bfg", file + '\0'), {"refused", "longer"}));
}

TEST_F(Bfg, NamesAVersionThatItDoesNotKnow) {
  std::string file = read_file(sample("version1.bfg"));
  detail::BfgHeader header{};
  std::memcpy(&header, file.data(), sizeof header);
  header.version = 2;
  header.checksum = header.compute_checksum();
  std::memcpy(file.data(), &header, sizeof header);
  EXPECT_TRUE(mentions(outcome("g.bfg", file), {"version 2"}));
}

TEST_F(Bfg, ReadsAndChecksARangeOfRowsAlone) {
  const Graph graph = generate_uniform(20'000, 8, {.directed = true, .max_weight = 100});
  const std::string path =
      save(graph, VertexIds::counting_from(0, graph.vertices()), "g.bfg", {{}, true, {}});
  const std::string file = read_file(path);
  // The last weights of the graph lie just before the middle of the file.
  scratch.write("g.bfg", with_flipped_bit(file, 8 * (file.size() / 2 - 1000)));

  for (const bool transposed : {false, true}) {
    const Graph whole = transposed ? transpose(graph) : graph;
    const detail::BfgRows rows = detail::read_bfg_rows(path, 5000, 3000, transposed);
    const std::uint64_t first_arc = detail::offset_of(whole, 5000);
    const auto& targets = std::get<Array<const std::uint32_t>>(rows.targets);
    const auto& weights = std::get<Array<const std::int32_t>>(rows.weights);
    EXPECT_EQ(std::get<0>(rows.offsets)[0], first_arc);
    ASSERT_EQ(targets.size(), detail::offset_of(whole, 8000) - first_arc);
    EXPECT_TRUE(std::equal(targets.begin(), targets.end(), &whole.targets()[first_arc]));
    EXPECT_TRUE(std::equal(weights.begin(), weights.end(),
                           &std::get<Array<const std::int32_t>>(whole.weights())[first_arc]));
  }
  EXPECT_THROW(detail::read_bfg_rows(path, 19'000, 1000), InputError);
  EXPECT_THROW(detail::read_bfg_rows(path, 20'000, 1), InputError);
}

TEST_F(Bfg, HasRoomForMoreVerticesThan32BitsCount) {
  // A sparse file: every row is empty but the last, and only the blocks that are read get their checksums.
  detail::BfgHeader header{};
  std::memcpy(&header, read_file(sample("version1.bfg")).data(), offsetof(detail::BfgHeader, flags));
  header.vertices = 5'000'000'000;
  header.arcs = 1;
  header.offset_bytes = 4;
  header.target_bytes = 8;
  header.checksum = header.compute_checksum();
  const detail::BfgLayout layout(header);
  const std::uint64_t last_block = layout.blocks() - 1;
  const std::uint64_t start = last_block * detail::kBfgBlockBytes;
  std::string block(layout.body_bytes - start, '\0');
  block.replace(header.vertices * 4 - start, 4, bytes_of<std::uint32_t>({1}));
  block.replace(layout.graph.targets - start, 8, bytes_of<std::uint64_t>({4'999'999'998}));
  std::ofstream file(scratch.path("g.bfg"), std::ios::binary);
  file << bytes_of({header});
  file.seekp(static_cast<std::streamoff>(sizeof header + start)) << block;
  file.seekp(static_cast<std::streamoff>(layout.file_bytes() - 8))
      << bytes_of({header.block_checksum(last_block, block)});
  file.close();

  const detail::BfgRows rows = detail::read_bfg_rows(scratch.path("g.bfg"), header.vertices - 1, 1);
  EXPECT_EQ(rows.graph_vertices, header.vertices);
  EXPECT_EQ(std::get<Array<const std::uint64_t>>(rows.targets)[0], 4'999'999'998U);
  EXPECT_TRUE(mentions(outcome_of(scratch.path("g.bfg")), {"5000000000 vertices", "limit"}));
}

}  // namespace
}  // namespace brushfire::test
