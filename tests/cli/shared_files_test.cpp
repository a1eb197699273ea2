// Real graphs with known answers, and other readers' test files. They lie beside the checkout, if at all.
#include "command.hpp"
#include "support/gpu.hpp"

#include <vector>

namespace brushfire::test {
namespace {

class SharedFiles : public Command {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder_ + "/graphs")) GTEST_SKIP() << "needs the graphs in " << folder_;
    std::filesystem::create_directory_symlink(folder_ + "/graphs", scratch.path("graphs"));
  }

  [[nodiscard]] std::vector<std::string> matrices(const std::string& kind) const {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ + "/matrix_market/" + kind)) {
      if (BRUSHFIRE_ARCHIVES == 1 || entry.path().extension() == ".mtx")
        paths.push_back("'" + entry.path().string() + "'");
    }
    EXPECT_FALSE(paths.empty());
    return paths;
  }

  void expect_answers(const std::string& table, const std::string& backend) {
    std::istringstream lines(read_file(folder_ + "/graphs/" + table));
    std::string line;
    std::getline(lines, line);
    int rows = 0;
    for (; std::getline(lines, line); ++rows) expect_answer(line, backend);
    EXPECT_GT(rows, 20);
  }

 private:
  void expect_answer(const std::string& line, const std::string& backend) {
    SCOPED_TRACE(line);
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, '\t');) cells.push_back(cell);
    const Outcome outcome = run(cells.at(1) + " graphs/" + cells.at(0) + " " + cells.at(2) + " --source " +
                                cells.at(3) + " --validate --json --backend " + backend);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json("/backend"), '"' + backend + '"');
    EXPECT_EQ(outcome.json("/valid"), "true");
    EXPECT_EQ(outcome.json("/reached"), cells.at(4));
    EXPECT_EQ(std::stod(outcome.json("/max_distance")), std::stod(cells.at(5)));
    const double sum = std::stod(cells.at(6));
    EXPECT_NEAR(std::stod(outcome.json("/sum_distance")), sum,
                cells[6].find('.') == std::string::npos ? 0 : 1e-9 * sum);
  }

  std::string folder_ = path_from("BRUSHFIRE_SHARED", BRUSHFIRE_SHARED);
};

TEST_F(SharedFiles, MatrixMarketGraphsGiveTheKnownAnswersOnTheCpu) {
  expect_answers("expected_mtx.tsv", "cpu");
}

TEST_F(SharedFiles, MatrixMarketGraphsGiveTheKnownAnswersOnTheGpu) {
  BRUSHFIRE_NEED_GPU();
  expect_answers("expected_mtx.tsv", "gpu");
}

TEST_F(SharedFiles, OtherFormatsGiveTheKnownAnswers) {
  if (BRUSHFIRE_ARCHIVES == 0) GTEST_SKIP() << "needs BRUSHFIRE_ARCHIVES";
  expect_answers("expected_other.tsv", "cpu");
  EXPECT_TRUE(fails(2, "info graphs/soc-Epinions1.TRUNCATED.txt.gz", {"soc-Epinions1", "truncated gzip"}));
}

TEST_F(SharedFiles, EveryValidMatrixLoads) {
  for (const std::string& path : matrices("valid")) {
    const Outcome plain = run("info " + path);
    EXPECT_TRUE(plain.status == 0 || mentions(plain.err, {"rectangular", "--bipartite"})) << plain.err;
    EXPECT_EQ(run("info --bipartite " + path).status, 0) << path;
  }
}

TEST_F(SharedFiles, EveryInvalidMatrixIsRefusedForItsOwnFault) {
  for (const std::string& path : matrices("invalid")) {
    EXPECT_TRUE(fails(2, "bfs --source 1 --bipartite " + path, {".mtx: line "})) << path;
    EXPECT_FALSE(mentions(run("info " + path).err, {"--bipartite"})) << path;
  }
}

TEST_F(SharedFiles, EveryOddMatrixIsReadOrRefusedWithItsLine) {
  for (const std::string& path : matrices("odd")) {
    const Outcome outcome = run("info --bipartite " + path);
    EXPECT_TRUE(outcome.status == 0 || (outcome.status == 2 && mentions(outcome.err, {".mtx: line "})))
        << outcome.err;
  }
}

TEST_F(SharedFiles, AwkwardFilesAreReadOrRefusedWithAWayOutThatWorks) {
  EXPECT_TRUE(fails(2, "sssp graphs/lp_afiro.mtx --source 1", {"--bipartite"}));
  EXPECT_EQ(run("info graphs/lp_afiro.mtx --bipartite --json").json("/vertices"), "78");
  EXPECT_TRUE(fails(2, "sssp graphs/Ragusa16.mtx --source 1", {"--weights unit"}));
  EXPECT_EQ(run("sssp graphs/Ragusa16.mtx --source 1 --weights unit --json").json("/arcs"), "81");
  EXPECT_TRUE(fails(2, "info graphs/bio-celegans.mtx", {"--format edges --undirected"}));
  EXPECT_EQ(run("info graphs/bio-celegans.mtx --format edges --undirected --json").json("/arcs"), "4050");
  EXPECT_TRUE(fails(2, "info graphs/karate_str.mtx", {"--format edges"}));
  EXPECT_EQ(
      run("bfs graphs/karate_str.mtx --format edges --undirected --source a9 --json").json("/sum_distance"),
      "58");
  EXPECT_EQ(run("sssp graphs/alphabet.edgelist --source a --json").json("/max_distance"), "8");
  EXPECT_EQ(run("sssp graphs/negative-vertex-id.csv --source 2147483647 --json").json("/max_distance"),
            "0.75");
}

}  // namespace
}  // namespace brushfire::test
