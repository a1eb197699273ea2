// Ranks that read shares of a file must come to the graph, or the complaint, of a single process.
#include <brushfire/distributed/load.hpp>
#include <brushfire/distributed/validator.hpp>
#include <brushfire/loaders/assembly/graph_access.hpp>
#include <brushfire/loaders/binary/bfg_layout.hpp>
#include <brushfire/loaders/limits.hpp>
#include <brushfire/loaders/save.hpp>

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/graphs.hpp"
#include "ranks.hpp"
#include "support/gpu.hpp"
#include "support/scratch.hpp"

namespace brushfire::test {
namespace {

/// Files that rank 0 of a team writes, and all read.
class Folder {
 public:
  explicit Folder(const Team& team) : group_(team.group) {}

  std::string write(const std::string& name, const std::string& bytes) {
    const std::string path = group_.rank() == 0 ? scratch_.write(name, bytes) : "";
    const std::vector<char> told = group_.concatenate<char>(path);
    return {told.begin(), told.end()};
  }

  std::string save(const std::string& name, const Graph& graph, const VertexIds& ids) {
    const std::string path = scratch_.path("own-" + name);
    save_graph(graph, ids, path);
    return write(name, read_file(path));
  }

 private:
  Group& group_;
  Scratch scratch_;
};

using Arc = std::array<std::uint64_t, 3>;

template <class Global>
std::vector<Arc> arcs_of(const Graph& graph, Global global) {
  std::vector<Arc> arcs;
  detail::for_each_arc(graph, 0, graph.arcs(), [&](Vertex from, Vertex to, auto weight) {
    arcs.push_back({global(from), global(to), std::bit_cast<std::uint64_t>(weight)});
  });
  return arcs;
}

void expect_as_one_process(const Team& team, const std::string& path, const LoadOptions& options) {
  std::optional<LoadedGraph> whole;
  std::optional<distributed::LoadedGraph> own;
  const std::string right = error_of<InputError>([&] { whole = load_graph(path, options); });
  EXPECT_EQ(error_of<InputError>([&] { own = distributed::load_graph(team.communicator, path, options); }),
            right);
  if (!own || !whole) return;
  const detail::mpi::Part& part = own->graph.detail();
  std::vector<Arc> arcs = team.group.concatenate<Arc>(
      arcs_of(part.local, [&](Vertex local) { return part.layout.global(local); }));
  std::sort(arcs.begin(), arcs.end());
  EXPECT_TRUE(arcs == arcs_of(whole->graph, [](Vertex vertex) { return vertex; })) << path;
  EXPECT_EQ(own->graph.vertices(), whole->graph.vertices());
  EXPECT_EQ(own->graph.directed(), whole->graph.directed());
  if (const Vertex count = whole->graph.vertices(); count > 0) {
    EXPECT_EQ(distributed::spell(own->ids, count - 1), whole->ids.spell(count - 1));
  }
}

const LoadOptions& any_options(std::size_t index) {
  static const std::vector<LoadOptions> all = [] {
    std::vector<LoadOptions> options(8);
    for (LoadOptions& one : options) one.purpose = Purpose::kLengths;
    options[1].purpose = Purpose::kHops;
    options[2].undirected = options[3].reverse = options[4].bipartite = options[5].drop_zeros = true;
    options[6].weights = WeightRule::kAbs;
    options[7].undirected = true;
    options[7].duplicates = Duplicates::kSum;
    return options;
  }();
  return all[index % all.size()];
}

TEST(Load, GivesTheGraphOfOneProcessInEveryFormatUnderEveryOption) {
  for_each_team([](const Team& team) {
    Folder folder(team);
    for (std::size_t seed = 0; seed < 16; ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      const Edges edges = seed % 3 == 0   ? star(40)
                          : seed % 3 == 1 ? power_law(6, 300, random)
                                          : uniform(2, 3, random);
      const Graph graph = make_graph(edges, seed < 8 ? Symmetry::kDirected : Symmetry::kUndirected,
                                     Weighing::kMostlyZero, random);
      const VertexIds ids = VertexIds::counting_from(1, graph.vertices());
      // A .bfg file promises merged rows, and the others need not have them.
      const std::string text = folder.save("graph.mtx", graph, ids);
      const std::string own = folder.save("graph.bfg", load_graph(text).graph, ids);
      for (const std::string& path :
           {text, own, folder.save("graph.wsg", graph, ids), folder.save("graph.sg", graph, ids)})
        expect_as_one_process(team, path, any_options(seed));
    }
  });
}

TEST(Load, SharesAnySpellingOfMatrixMarketAndNamesTheLineOfAFault) {
  const std::string banner = "%%MatrixMarket matrix ";
  const std::string comments = "% " + std::string(300, 'c') + "\n\n%\n";
  const std::vector<std::string> texts{
      "\xEF\xBB\xBF" + banner + "coordinate real general\r\n3 3 3\r\n1 2 .5\r\n% note\r\n\r\n2 3 1\r\n3 1 2",
      banner + "array integer symmetric\r" + comments + "4 4\r1\r2\r0\r4\r5\r6\r7\r0\r9\r10\r",
      banner + "coordinate integer skew-symmetric\n3 3 2\n2 1 4\n" + comments + "3 2 5\n" + comments,
      banner + "coordinate pattern general\n0 0 0\n",
      banner + "coordinate pattern general\n3 3 4\n1 2\n" + comments + "2 3\n3 x\n" + comments + "9 1\n",
      banner + "coordinate pattern general\n3 3 2\n1 2\n" + comments + "2 3\n" + comments + "3 1\n",
      banner + "coordinate pattern general\n3 3 4\n1 2\n" + comments + "2 3\n" + comments,
      banner + "coordinate real general\n2 2 2\n1 2 1\n" + comments + "2 1 nan\n",
      banner + "coordinate real general\n2 3 1\n1 2 1\n",
      banner + "coordinate real general\n2 3 2\n1 2 1\n" + comments + "2 x 1\n",
      banner + "coordinate real general\n2 3 2\n1 2 1\n" + comments,
      banner + "coordinate real general\n2 2 1\n%" + std::string(detail::kMaxLineBytes * 3 / 2, 'c') +
          "\n1 2 1\n",
      banner + "coordinate real general\n2 2 1\n1 2" + std::string(detail::kMaxLineBytes * 3, ' ') + "1\n"};
  for_each_team([&](const Team& team) {
    Folder folder(team);
    for (const std::string& text : texts)
      expect_as_one_process(team, folder.write("graph.mtx", text), any_options(0));
  });
}

TEST(Load, BalancesArcsEvenIfOneHubHasHalf) {
  for_each_team([](const Team& team) {
    Folder folder(team);
    Random random(1);
    const Graph graph = make_graph(star(20000), Symmetry::kUndirected, Weighing::kUnit, random);
    for (const char* name : {"star.mtx", "star.sg", "star.bfg"}) {
      const std::string path = folder.save(name, graph, VertexIds::counting_from(1, graph.vertices()));
      const distributed::Graph part = distributed::load_graph(team.communicator, path).graph;
      const double fair = static_cast<double>(graph.arcs() + graph.vertices()) / team.group.size();
      EXPECT_NEAR(static_cast<double>(part.own_arcs() + part.owned()), fair, fair / 20) << name;
    }
  });
}

TEST(Load, ReadsABfgFileWhoseTargetsHave64Bits) {
  for_each_team([](const Team& team) {
    Folder folder(team);
    Random random(1);
    const Graph graph = make_graph(path(50), Symmetry::kDirected, Weighing::kUnit, random);
    std::string bytes =
        read_file(folder.save("narrow.bfg", graph, VertexIds::counting_from(0, graph.vertices())));
    detail::BfgHeader header{};
    std::memcpy(&header, bytes.data(), sizeof header);
    header.target_bytes = 8;
    header.checksum = header.compute_checksum();
    const detail::BfgLayout layout(header);
    bytes.resize(sizeof header + layout.graph.targets);
    bytes.resize(layout.file_bytes());
    char* body = bytes.data() + sizeof header;
    const std::vector<GlobalVertex> targets(graph.targets().begin(), graph.targets().end());
    std::memcpy(bytes.data(), &header, sizeof header);
    std::memcpy(body + layout.graph.targets, targets.data(), std::span(targets).size_bytes());
    const std::uint64_t checksum = header.block_checksum(0, {body, layout.body_bytes});
    std::memcpy(body + layout.body_bytes, &checksum, sizeof checksum);

    distributed::Context context(
        distributed::load_graph(team.communicator, folder.write("wide.bfg", bytes)).graph);
    const GlobalVertex source = 0;
    EXPECT_EQ(distributed::bfs(context, {&source, 1}).distance(49), Distance(std::int64_t{49}));
  });
}

TEST(Load, RefusesDamageInAnyShareAndSaysHowToConvertOtherFormats) {
  for_each_team([](const Team& team) {
    Folder folder(team);
    const auto error_in = [&](const std::string& path) {
      return error_of<InputError>([&] { distributed::load_graph(team.communicator, path); });
    };
    Random random(1);
    for (const Symmetry symmetry : {Symmetry::kDirected, Symmetry::kUndirected}) {
      const Graph graph = make_graph(path(40000), symmetry, Weighing::kSmall, random);
      for (const std::string name : {"graph.wsg", "graph.bfg"}) {
        std::string bytes =
            read_file(folder.save(name, graph, VertexIds::counting_from(0, graph.vertices())));
        EXPECT_TRUE(mentions(error_in(folder.write("short-" + name, bytes.substr(1000))), {name + ": "}));
        bytes[bytes.size() * 9 / 10] ^= 1;
        EXPECT_TRUE(mentions(error_in(folder.write("flipped-" + name, bytes)), {name + ": the file is"}));
      }
    }
    EXPECT_TRUE(mentions(error_in(folder.write("graph.csv", "a,b\n")), {"graph.csv: ", "brushfire convert"}));
    EXPECT_TRUE(mentions(error_in("-"), {"standard input: ", "brushfire convert"}));
    EXPECT_TRUE(mentions(error_in("no-such.bfg"), {"no-such.bfg: cannot open"}));
  });
}

TEST(Load, RefusesOptionsForEdgeListsAsOneProcessDoes) {
  for_each_team([](const Team& team) {
    Folder folder(team);
    LoadOptions options;
    options.edge_list.text_ids = true;
    expect_as_one_process(
        team, folder.write("graph.mtx", "%%MatrixMarket matrix array real general\n1 1\n1\n"), options);
  });
}

TEST(Load, NamesARankThatSeesAnotherFileOrNone) {
  for_each_team([](const Team& team) {
    if (team.group.size() == 1) return;
    Folder folder(team);
    const std::string header = "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n";
    const std::string fresh = folder.write("fresh.mtx", header + "1 2\n");
    const auto error_with = [&](const std::string& other) {
      return error_of<InputError>(
          [&] { distributed::load_graph(team.communicator, team.group.rank() == 1 ? other : fresh); });
    };
    EXPECT_TRUE(mentions(error_with(folder.write("stale.mtx", header + "2 1\n")),
                         {"ranks 0 and 1 see different files"}));
    EXPECT_TRUE(mentions(error_with("no-such.mtx"), {"rank 1: cannot open it", "the same file"}));
  });
}

class SharedGraphs : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    const char* given = std::getenv("BRUSHFIRE_SHARED");
    folder = given != nullptr ? given : BRUSHFIRE_SHARED;
    if (!std::filesystem::exists(folder + "/graphs")) GTEST_SKIP() << "needs the graphs in " << folder;
    if (GetParam() == Backend::kGpu) BRUSHFIRE_NEED_GPU();
  }

  void expect_answer(const Team& team, const std::string& line) const {
    SCOPED_TRACE(line);
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, '\t');) cells.push_back(cell);
    const bool hops = cells.at(1) == "bfs";
    LoadOptions options;
    options.purpose = hops ? Purpose::kHops : Purpose::kLengths;
    options.reverse = cells.at(2) == "--reverse";
    options.undirected = cells[2] == "--undirected";
    if (cells[2] == "--weights abs") options.weights = WeightRule::kAbs;
    const auto graph =
        distributed::load_graph(team.communicator, folder + "/graphs/" + cells[0], options).graph;
    distributed::Context context(graph, {.backend = GetParam()});
    const GlobalVertex source = std::stoul(cells.at(3)) - 1;
    const auto paths =
        (hops ? distributed::bfs : distributed::sssp)(context, {&source, 1}, {.parents = true}, {});
    EXPECT_EQ(find_fault(graph, {hops ? Metric::kHops : Metric::kWeights, {&source, 1}}, paths.distances(),
                         paths.parents().span()),
              std::nullopt);
    std::uint64_t reached = 0;
    double largest = 0;
    double sum = 0;
    const auto add_up = [&]<class T>(const Array<T>& distances) {
      for (const T distance : distances) {
        if (distance == kUnreached<T>) continue;
        ++reached;
        largest = std::max(largest, static_cast<double>(distance));
        sum += static_cast<double>(distance);
      }
    };
    std::visit(add_up, all_distances(team.group, paths));
    EXPECT_EQ(reached, std::stoul(cells.at(4)));
    EXPECT_EQ(largest, std::stod(cells.at(5)));
    EXPECT_NEAR(sum, std::stod(cells.at(6)), cells[6].find('.') == std::string::npos ? 0 : 1e-9 * sum);
  }

  std::string folder;
};

TEST_P(SharedGraphs, GiveTheKnownAnswersOnEveryNumberOfRanks) {
  for_each_team([&](const Team& team) {
    std::istringstream lines(read_file(folder + "/graphs/expected_mtx.tsv"));
    std::string line;
    std::getline(lines, line);
    int rows = 0;
    for (; std::getline(lines, line); ++rows) expect_answer(team, line);
    EXPECT_GT(rows, 20);
  });
}

INSTANTIATE_TEST_SUITE_P(Cpu, SharedGraphs, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, SharedGraphs, testing::Values(Backend::kGpu));

}  // namespace
}  // namespace brushfire::test
