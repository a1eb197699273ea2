#include "command.hpp"

#include <random>

namespace brushfire::test {
namespace {

class Report : public Command {
 protected:
  void make_grid(int side) {
    const std::string n = std::to_string(side);
    ASSERT_EQ(shell("brushfire generate grid --side " + n + " --output g.bfg && awk -v n=" + n +
                    " 'BEGIN { for (v = 0; v < n * n; v++) print v % n, int(v / n) }' >xy.txt")
                  .status,
              0);
  }

  /// Points all over the map, so that neighbouring cells differ.
  void scatter(int vertices) {
    std::mt19937 random(1);
    std::string points;
    for (int v = 0; v < vertices; ++v)
      points += std::to_string(random() % 15'625) + " " + std::to_string(random() % 10'000) + "\n";
    scratch.write("xy.txt", points);
  }

  std::string page_of(const std::string& arguments) {
    const Outcome outcome = run(arguments + " --report run.html");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_file(scratch.path("run.html"));
  }
};

class ReportInChromium : public Report {
 protected:
  void SetUp() override {
    if (shell("chromium --version").status != 0) GTEST_SKIP() << "needs chromium";
  }

  /// What inspect_page.html sees, with "<" and "&" written as entities.
  std::string facts_of(const std::string& arguments) {
    page_of(arguments);
    scratch.write("inspect.html", read_file(BRUSHFIRE_INSPECT_PAGE));
    return shell(
               "timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage "
               "--user-data-dir=profile "
               "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' "
               "--allow-file-access-from-files --dump-dom \"file://$PWD/inspect.html\"")
        .out;
  }
};

TEST_F(ReportInChromium, ShowsTheWavefrontTheRouteAndEachRound) {
  make_grid(40);
  EXPECT_TRUE(
      mentions(facts_of("bfs g.bfg --source 1 --target 1600 --direction pull --coordinates xy.txt"),
               {"sections: map histogram time rounds routes graph\n", "active elements: 0\n", "requests: 0\n",
                "overflows: false\n", "histogram bars: 40\n", "round colours: rgb(29, 158, 119)\n",
                "map shades: 24\n", "routes: 1\n", "source: bottom left\n", "target: top right\n",
                "reached, of 1,600 1,600", "most hops 78", "6,240, undirected"}));
}

TEST_F(ReportInChromium, ShowsAWalksVisitsAndTreatsNamesAndIdsAsText) {
  scratch.write(
      "<b>.csv",
      "from,to\n</title><script>1</script>,<img src=x onerror='1'>\n<img src=x onerror='1'>,&lt;\n");
  scratch.write("xy.csv", "id,x,y\n</title><script>1</script>,0,9\n<img src=x onerror='1'>,5,5\n&lt;,9,0\n");
  EXPECT_TRUE(mentions(facts_of("walk '<b>.csv' --source '</title><script>1</script>' --target '&lt;' "
                                "--walkers 1234 --steps 5 --coordinates xy.csv"),
                       {"sections: map histogram top time graph\n", "active elements: 0\n", "requests: 0\n",
                        "source: top left\n", "target: bottom right\n", "Random walks on &lt;b&gt;.csv",
                        "From &lt;/title&gt;&lt;script&gt;1&lt;/script&gt; to &amp;lt;",
                        "&lt;img src=x onerror='1'&gt; 1,234 33.3%"}));
}

TEST_F(Report, StaysUnder2MbWithScatteredPointsManyRoundsAndManyLongRoutes) {
  ASSERT_EQ(shell("awk 'BEGIN { for (v = 1; v < 250000; v++) print v, v + 1 }' >path.txt").status, 0);
  scatter(250'000);
  const std::string page = page_of(
      "bfs path.txt --source 1 --target 250000,$(seq -s, 2000 2500) --enqueue queue --coordinates xy.txt");
  EXPECT_TRUE(mentions(page, {"id='map'", "A bar stands for", "And 482 more"}));
  EXPECT_LT(page.size(), 2'000'000);
}

TEST_F(Report, StaysUnder2MbWithTheMostLinesThatItDrawsOrWithLongIds) {
  ASSERT_EQ(run("generate uniform --vertices 6000 --edge-factor 5 --directed --output g.bfg").status, 0);
  scatter(6000);
  EXPECT_LT(
      page_of("bfs g.bfg --source $(seq -s, 500) --target $(seq -s, 5000 6000) --coordinates xy.txt").size(),
      2'000'000);
  scratch.write("long.txt", "a " + std::string(900'000, '<') + "\n" + std::string(900'000, '<') + " b\n");
  EXPECT_LT(page_of("bfs long.txt --source a --target b").size(), 100'000);
}

TEST_F(Report, FramesTheMapOnWhereTheRunWent) {
  make_grid(200);
  // 97 lines of the grid are reached each way, and 9 more surround them on each side.
  EXPECT_TRUE(mentions(page_of("bfs g.bfg --source 20101 --max-distance 48 --coordinates xy.txt"),
                       {"26,775 vertices lie outside"}));
  EXPECT_FALSE(mentions(page_of("bfs g.bfg --source 20101 --coordinates xy.txt"), {"lie outside"}));
}

TEST_F(Report, HoldsOnlyFiniteNumbersAndUtf8WhateverTheValues) {
  for (const char* arcs : {"a a 0\n\xFF a 0\nb b 0\n", "a b 1e308\na \xFF -1e308\n", "a b 5e-324\n\xFF a 1\n",
                           "a b 9223372036854775807\n\xFF a 1\n"}) {
    scratch.write("e.txt", arcs);
    for (const char* points : {"3 3\n3 3\n3 3\n", "-1e308 0\n1e308 1e-300\n0 0\n"}) {
      scratch.write("xy.txt", points);
      const std::string page = page_of("sssp e.txt --source a --coordinates xy.txt");
      EXPECT_TRUE(mentions(page, {"<rect", "\uFFFD"})) << arcs;
      for (const char* bad : {"nan", "inf", "\xFF"})
        EXPECT_FALSE(mentions(page, {bad})) << bad << " from " << arcs;
    }
  }
}

TEST_F(Report, NeedsCoordinatesOfTheRightLengthAndAFileOfItsOwn) {
  make_grid(3);
  scratch.write("short.txt", "0 0\n1 0\n");
  EXPECT_TRUE(fails(2, "bfs g.bfg --source 1 --report r.html --coordinates short.txt",
                    {"short.txt: line 2", "9 vertices"}));
  EXPECT_TRUE(fails(2, "bfs g.bfg --source 1 --coordinates xy.txt", {"--report"}));
  EXPECT_TRUE(fails(2, "bfs g.bfg --source 1 --report xy.txt --coordinates xy.txt", {"overwrite"}));
  EXPECT_TRUE(fails(2, "bfs g.bfg --source 1 --report r.html --output ./r.html", {"both name"}));
  EXPECT_EQ(scratch.count_files(), 3);
}

}  // namespace
}  // namespace brushfire::test
