// The command `index`, and --index, on each backend.
#include "command.hpp"
#include "support/gpu.hpp"

namespace brushfire::test {
namespace {

class IndexCommands : public Command, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "Gpu") BRUSHFIRE_NEED_GPU();
    scratch.write("kite.txt", "1 2 7\n1 3 2\n3 2 3\n2 4 1\n5 1 1\n");
    scratch.write("some.txt", "5\n4\n1\n");
    ASSERT_EQ(run("index kite.txt kite.bfi").status, 0);
  }

  Outcome ask(const std::string& arguments) {
    return run(arguments + " --validate --backend " + (GetParam() == "Gpu" ? "gpu" : "cpu"));
  }
};

INSTANTIATE_TEST_SUITE_P(On, IndexCommands, testing::Values("Cpu", "Gpu"),
                         [](const auto& test) { return test.param; });

TEST_P(IndexCommands, GiveTheTablesOfPlainSearches) {
  scratch.write("pairs.csv", "5,4\n4,5\n3,3\n");
  scratch.write("jobs.csv", "2,10\n4,1\n");
  for (const std::string query :
       {"distances kite.txt --pairs pairs.csv", "distances kite.txt --sources some.txt",
        "distances kite.txt --sources some.txt --weights unit",
        "distances kite.txt --sources some.txt --nearest 2",
        "distances kite.txt --sources some.txt --targets some.txt --max-distance 6 --sparse",
        "accessibility kite.txt --amounts jobs.csv --max-distance 5"}) {
    const Outcome indexed = ask(query + " --output - --index kite.bfi");
    EXPECT_TRUE(mentions(indexed.err, {"kite.bfi", "valid"})) << query;
    EXPECT_EQ(indexed.out, ask(query + " --output -").out) << query;
  }
}

TEST_P(IndexCommands, GiveRoutesFromTheNearestSource) {
  const Outcome found =
      ask("sssp kite.txt --source 5,3 --target 4,1,5 --max-distance 4 --index kite.bfi --json");
  EXPECT_EQ(found.json("/valid"), "true");
  EXPECT_EQ(found.json("/index"), "\"kite.bfi\"");
  EXPECT_TRUE(mentions(found.out, {R"({"target":4,"distance":4,"vertices":[3,2,4]})",
                                   R"("distance":1,"vertices":[5,1])", R"("distance":0,"vertices":[5])"}));
  EXPECT_TRUE(mentions(ask("sssp kite.txt --source 4 --target 1 --index kite.bfi --json").out,
                       {R"("distance":null,"vertices":[])"}));
}

TEST_P(IndexCommands, ApplyTheWeightsOfTheGraph) {
  scratch.write("closed.txt", "5 1 0.5\n1 2 7\n1 3 inf\n3 2 3\n2 4 1\n");
  EXPECT_TRUE(mentions(ask("sssp closed.txt --source 5 --target 4 --index kite.bfi").out,
                       {"distance 8.5: 5 -> 1 -> 2 -> 4"}));
}

TEST_P(IndexCommands, ValidateRealDistancesToTheirRounding) {
  std::string street;
  std::string all;
  for (int vertex = 0; vertex < 60; ++vertex) {
    street += std::to_string(vertex) + " " + std::to_string(vertex + 1) + " 0.1\n";
    all += std::to_string(vertex) + "\n";
  }
  scratch.write("street.txt", street);
  scratch.write("all.txt", all);
  ASSERT_EQ(
      shell("sed 's/$/,1/' all.txt >ones.csv && brushfire index street.txt street.bfi --undirected").status,
      0);
  for (const std::string query :
       {"distances --sources all.txt", "distances --sources all.txt --max-distance 1.5 --sparse",
        "distances --sources all.txt --nearest 30", "sssp --source 0 --target 59",
        "accessibility --amounts ones.csv --max-distance 1.5"}) {
    EXPECT_EQ(ask(query + " street.txt --undirected --index street.bfi --json").json("/valid"), "true")
        << query;
  }
}

TEST_P(IndexCommands, RefuseAnotherTopologyDamageAndBadUsage) {
  const std::string query = " --source 1 --target 4 --index kite.bfi";
  scratch.write("more.txt", "1 2 7\n1 3 2\n3 2 3\n2 4 1\n5 1 1\n4 6 1\n");
  scratch.write("negative.txt", "1 2 7\n1 3 -2\n3 2 3\n2 4 1\n5 1 1\n");
  EXPECT_TRUE(fails(2, "sssp more.txt" + query, {"kite.bfi", "another topology", "5 vertices"}));
  EXPECT_TRUE(fails(2, "sssp kite.txt --undirected" + query, {"only the graph has an arc from 1 to 5"}));
  EXPECT_TRUE(fails(2, "sssp negative.txt" + query, {"line 2", "negative"}));
  EXPECT_TRUE(fails(2, "index negative.txt kite.bfi", {"line 2", "negative"}));
  EXPECT_TRUE(fails(2, "sssp kite.txt --source 1 --index kite.bfi", {"needs --target"}));
  EXPECT_TRUE(fails(2, "sssp kite.txt --output out.csv" + query, {"--output"}));
  EXPECT_TRUE(fails(2, "index kite.txt ./kite.txt", {"overwrite the graph"}));
  EXPECT_TRUE(
      fails(2, "distances kite.txt --sources some.txt --index kite.bfi --output kite.bfi", {"overwrite"}));
  EXPECT_TRUE(fails(2, "distances kite.txt --sources some.txt --index kite.txt", {"no route index"}));
  EXPECT_TRUE(fails(2, "distances kite.bfi --sources some.txt", {"it is a route index", "--index"}));
  EXPECT_EQ(run("sssp kite.txt" + query).status, 0);
  ASSERT_EQ(shell("truncate -s -3 kite.bfi").status, 0);
  EXPECT_TRUE(fails(2, "sssp kite.txt" + query, {"kite.bfi", "damaged"}));
}

TEST_F(Command, IndexRefusesAPowerLawGraphAndWritesNothing) {
  ASSERT_EQ(run("generate kron --scale 16 --output kron.bfg").status, 0);
  EXPECT_TRUE(fails(2, "index kron.bfg kron.bfi", {"kron.bfg", "no small separators", "search it plainly"}));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("kron.bfi")));
}

}  // namespace
}  // namespace brushfire::test
