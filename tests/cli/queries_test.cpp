// Routes, radii, negative weights, tables, components and walks, on each backend.
#include "command.hpp"
#include "support/gpu.hpp"

#include <chrono>

namespace brushfire::test {
namespace {

class Queries : public Command, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "Gpu") BRUSHFIRE_NEED_GPU();
    scratch.write("kite.txt", "1 2 7\n1 3 2\n3 2 3\n2 4 1\n5 1 1\n");
  }

  static std::string on_backend(const std::string& arguments) {
    return arguments + (GetParam() == "Gpu" ? " --backend gpu" : " --backend cpu");
  }
  Outcome ask(const std::string& arguments) { return run(on_backend(arguments)); }
  std::string file(std::string_view name) { return read_file(scratch.path(name)); }
};

INSTANTIATE_TEST_SUITE_P(On, Queries, testing::Values("Cpu", "Gpu"),
                         [](const auto& test) { return test.param; });

TEST_P(Queries, GiveTheRouteToEachTargetInTheOrderAsked) {
  EXPECT_TRUE(mentions(ask("sssp kite.txt --source 1 --target 4,5,1 --validate --json").out,
                       {R"("valid":true)", R"("paths":[{"target":4,"distance":6,"vertices":[1,3,2,4]},)"
                                           R"({"target":5,"distance":null,"vertices":[]},)"
                                           R"({"target":1,"distance":0,"vertices":[1]}])"}));
  const Outcome near = ask("bfs kite.txt --source 5 --target 1");
  EXPECT_TRUE(mentions(near.out, {"2 of 5", "to 1, distance 1: 5 -> 1"}));
  EXPECT_EQ(near.err, "");
}

TEST_P(Queries, StopAtTheRadiusAndNameTheNearestSource) {
  EXPECT_EQ(ask("sssp kite.txt --source 1 --max-distance 5.5 --validate --output -").out,
            "vertex,distance,parent\n1,0,1\n2,5,3\n3,2,1\n4,inf,\n5,inf,\n");
  EXPECT_EQ(ask("bfs kite.txt --source 5,2 --max-distance 1 --nearest --validate --output -").out,
            "vertex,distance,parent,source\n1,1,5,5\n2,0,2,2\n3,inf,,\n4,1,2,2\n5,0,5,5\n");
  scratch.write("far.txt", "1 2 9007199254740992\n2 3 1\n3 4 1\n");
  EXPECT_EQ(ask("sssp far.txt --source 1 --max-distance 9007199254740993 --json").json("/reached"), "3");
}

TEST_P(Queries, GiveTheSameParentsWhateverRunsThemIfDeterministic) {
  ASSERT_EQ(run("generate grid --side 120 --max-weight 2 --output g.bfg").status, 0);
  for (const std::string search : {"bfs", "sssp"}) {
    const std::string arguments = search + " g.bfg --source 7,9000 --deterministic --nearest --output -";
    const Outcome serial = shell("OMP_NUM_THREADS=1 brushfire " + arguments + " --backend cpu --dedup sort");
    ASSERT_EQ(serial.status, 0) << serial.err;
    EXPECT_TRUE(ask(arguments + " --validate").out == serial.out) << search;
  }
}

TEST_P(Queries, TakeNegativeWeights) {
  scratch.write("e.txt", "1 2 -3\n2 3 9\n3 4 -10\n8 9 -1\n9 8 -1\n");
  const Outcome all = ask("sssp e.txt --source 1 --validate --json");
  EXPECT_TRUE(mentions(all.out, {R"("reached":4,"max_distance":6,"sum_distance":-1)", R"("valid":true)"}));
  const Outcome below = ask("sssp e.txt --source 1 --max-distance -2 --target 4 --validate --json");
  EXPECT_TRUE(mentions(below.out,
                       {R"("reached":2,"max_distance":-3)", R"("vertices":[1,2,3,4])", R"("valid":true)"}));
  EXPECT_EQ(ask("sssp e.txt --source 1 --target 4 --validate --json").json("/reached"), "4");
  // Rounding keeps these distances falling, though every cycle has length zero.
  scratch.write("drift.txt",
                "9 10 -1.8\n10 5 0.8\n1 2 0.1\n10 2 -0.1\n3 4 0.4\n3 7 -0.8\n3 10 -1.6\n"
                "6 7 0.8\n8 9 1.0\n9 8 -1.0\n7 4 1.2\n10 1 -0.5\n8 10 -0.8\n"
                "2 3 2.0\n4 5 -0.9\n5 6 -1.1\n6 6 0.0\n7 8 0.3\n9 4 -0.1\n");
  EXPECT_TRUE(fails(2, on_backend("sssp drift.txt --source 1"), {"negative cycle"}));
  EXPECT_EQ(ask("sssp e.txt --source 1 --weights abs --json").json("/max_distance"), "22");
  EXPECT_EQ(ask("bfs e.txt --source 8 --json").json("/max_distance"), "1");
  scratch.write("pairs.txt", "1 4\n3 4\n");
  EXPECT_EQ(ask("distances e.txt --pairs pairs.txt --validate").out,
            "source,target,distance\n1,4,-4\n3,4,-10\n");
}

TEST_P(Queries, NameANegativeCycleInTheFilesOwnIds) {
  scratch.write("e.txt", "5 70 1\n70 80 1.5\n80 90 -4\n90 70 2\n");
  scratch.write("sources.txt", "5\n");
  for (const char* command : {"sssp e.txt --source 5 --validate", "distances e.txt --sources sources.txt"}) {
    EXPECT_TRUE(fails(2, on_backend(command + std::string(" --output out.csv")),
                      {"e.txt", "negative cycle 70 -> 80 -> 90 -> 70", "--weights abs"}));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch.path("out.csv")));
}

TEST_P(Queries, GiveDistancesInTheOrderAsked) {
  scratch.write("pairs.csv", "from,to\n5,4\n1,5\n5,2\n5,4\n3,3\n");
  EXPECT_EQ(ask("distances kite.txt --pairs pairs.csv --validate").out,
            "source,target,distance\n5,4,7\n1,5,inf\n5,2,6\n5,4,7\n3,3,0\n");
  scratch.write("tags.csv", "a,#x\n");
  scratch.write("tag_pairs.csv", "# a note\n#x,a\na,#x\n# another\n#x,#x\n");
  EXPECT_EQ(ask("distances tags.csv --pairs tag_pairs.csv").out,
            "source,target,distance\n\"#x\",a,inf\na,\"#x\",1\n\"#x\",\"#x\",0\n");
  EXPECT_TRUE(fails(2, "distances kite.txt --sources - --targets -", {"standard input"}));
  scratch.write("two.txt", "3\n1\n");
  EXPECT_EQ(ask("distances kite.txt --sources two.txt --targets two.txt --output -").out,
            "source,target,distance\n3,3,0\n3,1,inf\n1,3,2\n1,1,0\n");
  const Outcome hops =
      shell("echo 5 | brushfire " + on_backend("distances kite.txt --sources - --weights unit "
                                               "--max-distance 2 --validate --json --output out.csv"));
  EXPECT_TRUE(mentions(hops.out, {R"("pairs":5,"reachable":4)", R"("valid":true)"}));
  EXPECT_EQ(file("out.csv"), "source,target,distance\n5,1,1\n5,2,2\n5,3,2\n5,4,inf\n5,5,0\n");
}

TEST_P(Queries, StreamLongTablesAndListsWithoutLosingARow) {
  ASSERT_EQ(shell("brushfire generate grid --side 40 --output g.bfg && seq 400 >sources.txt").status, 0);
  const std::string count_right =
      " | awk -F, 'function gap(a, b) { return a > b ? a - b : b - a } "
      "NR > 1 { s = $1 - 1; t = $2 - 1; n += s * 1600 + t == NR - 2 && $3 == gap(s % 40, t % 40) + gap(int(s "
      "/ 40), int(t / 40)) } END { print n }'";
  EXPECT_EQ(shell("brushfire " + on_backend("distances g.bfg --sources sources.txt") + count_right).out,
            "640000\n");
  EXPECT_EQ(shell("(yes '1 4' | head -n 4194305; echo 5 3) | brushfire " +
                  on_backend("distances kite.txt --pairs -") + " | uniq -c | tr -d ' '")
                .out,
            "1source,target,distance\n41943051,4,6\n15,3,3\n");
}

TEST_P(Queries, LabelComponentsByTheirSmallestId) {
  scratch.write("e.csv", "from,to\nz,b\nm,b\ny,x\nq,q\n");
  const Outcome outcome = ask("components e.csv --validate --json --output out.csv");
  EXPECT_TRUE(mentions(outcome.out, {R"("components":3,"largest":3)", R"("valid":true)"}));
  EXPECT_EQ(file("out.csv"), "vertex,component\nb,b\nm,b\nq,q\nx,x\ny,x\nz,b\n");
}

TEST_P(Queries, LabelStrongComponentsAndCores) {
  scratch.write("e.csv", "from,to\nz,b\nb,m\nm,z\nm,x\nx,x\n");
  EXPECT_TRUE(mentions(ask("components e.csv --strong --validate --json --output out.csv").out,
                       {R"("components":2,"largest":3)", R"("valid":true)"}));
  EXPECT_EQ(file("out.csv"), "vertex,component\nb,b\nm,b\nx,x\nz,b\n");
  EXPECT_TRUE(mentions(ask("cores e.csv --validate --json --output out.csv").out,
                       {R"("largest":2)", R"("valid":true)"}));
  EXPECT_EQ(file("out.csv"), "vertex,core\nb,2\nm,2\nx,1\nz,2\n");
}

TEST_P(Queries, OrderTasksOrNameACycleByTheFilesIds) {
  scratch.write("tasks.csv", "from,to\nwash,dry\ndry,fold\nwash,fold\n");
  EXPECT_TRUE(mentions(ask("order tasks.csv --validate --json --output out.csv").out,
                       {R"("levels":3)", R"("valid":true)"}));
  EXPECT_EQ(file("out.csv"), "vertex,level\ndry,1\nfold,2\nwash,0\n");
  scratch.write("ring.txt", "5 30\n30 10\n10 20\n20 30\n");
  const Outcome ring = ask("order ring.txt");
  EXPECT_EQ(ring.status, 2);
  EXPECT_TRUE(mentions(ring.err, {"ring.txt", "10 -> 20 -> 30 -> 10"}));
}

TEST_P(Queries, WalkToADeadEndOrTheTarget) {
  scratch.write("line.txt", "10 20\n20 30\n30 40\n50 10\n");
  const Outcome stuck =
      ask("walk line.txt --source 10 --walkers 7 --steps 9 --seed 1 --json --output out.csv");
  EXPECT_TRUE(mentions(stuck.out, {R"("steps":21,"arrived":0)"}));
  EXPECT_EQ(file("out.csv"), "vertex,visits\n10,7\n20,7\n30,7\n40,7\n50,0\n");
  const Outcome arrived =
      ask("walk line.txt --source 10,20 --target 30 --walkers 2 --steps 9 --json --walks out.csv");
  EXPECT_TRUE(mentions(arrived.out, {R"("steps":3,"arrived":2)"}));
  EXPECT_EQ(file("out.csv"), "walker,step,vertex\n0,0,10\n0,1,20\n0,2,30\n1,0,20\n1,1,30\n");
}

TEST_P(Queries, WalkByWeightAndRestartOnlyIfAsked) {
  scratch.write("fork.txt", "1 2 0\n1 3 5\n");
  const std::string walk = "walk fork.txt --source 1 --walkers 100 --steps 1 --output - ";
  EXPECT_EQ(ask(walk + "--weighted").out, "vertex,visits\n1,100\n2,0\n3,100\n");
  EXPECT_EQ(ask(walk + "--restart 1").out, "vertex,visits\n1,200\n2,0\n3,0\n");
  const std::string uniform = ask(walk + "--seed 5").out;
  EXPECT_FALSE(mentions(uniform, {"\n2,0\n"}));
  EXPECT_EQ(uniform, run(walk + "--seed 5 --backend cpu").out);
  EXPECT_NE(uniform, ask(walk + "--seed 6").out);
}

TEST_P(Queries, WriteACorpusOfBiasedWalksFromEveryVertex) {
  scratch.write("line.txt", "10 20\n20 30\n");
  const std::string walk = "walk line.txt --undirected --steps 3 --corpus - ";
  EXPECT_TRUE(mentions(ask(walk + "--walkers-each 1 --p 1e12").out, {"10 20 30 20\n20 ", "\n30 20 10 20\n"}));
  EXPECT_EQ(ask(walk + "--source 30,10 --walkers-each 2 --q=1e12").out,
            "30 20 30 20\n10 20 10 20\n30 20 30 20\n10 20 10 20\n");
  const Outcome both = ask("walk line.txt --walkers-each 1 --steps 3 --corpus a.txt --walks b.csv --json");
  EXPECT_TRUE(mentions(both.out, {R"("walkers":3)", R"("steps":3)"}));
  EXPECT_EQ(file("a.txt"), "10 20 30\n20 30\n30\n");
  EXPECT_EQ(file("b.csv"), "walker,step,vertex\n0,0,10\n0,1,20\n0,2,30\n1,0,20\n1,1,30\n2,0,30\n");
}

TEST_P(Queries, KeepEachIdOneWordAndEachWalkOneLineOfACorpus) {
  scratch.write("trips.csv", "source,target\nNew York,=1\n=1,New York\n");
  const Outcome outcome = ask("walk trips.csv --walkers-each 1 --steps 2 --corpus -");
  EXPECT_EQ(outcome.out, "=1 New_York =1\nNew_York =1 New_York\n");
  EXPECT_TRUE(mentions(outcome.err, {"warning", "'New_York'", "'New York'"}));
  ask("walk trips.csv --walkers-each 1 --steps 99999 --corpus out.txt");
  EXPECT_EQ(shell("wc -lw <out.txt | xargs").out, "2 200000\n");
  scratch.write("twins.csv", "source,target\nNew York,New_York\n");
  EXPECT_TRUE(fails(2, "walk twins.csv --walkers-each 1 --steps 2 --corpus -", {"'New York'", "'New_York'"}));
}

TEST_P(Queries, StreamWalksFromTheStart) {
  const std::string endless = "walk kite.txt --undirected --source 5 --walkers 1e12 --steps 1e12 --walks -";
  EXPECT_EQ(shell("timeout 60 brushfire " + on_backend(endless) + " | head -3").out,
            "walker,step,vertex\n0,0,5\n0,1,1\n");
}

TEST_P(Queries, StopPromptlyOnCtrlCAndLeaveNoPartialFile) {
  ASSERT_EQ(
      shell("brushfire generate grid --side 300 --max-weight 9 --output g.bfg && seq 90000 >all.txt").status,
      0);
  const std::string no_tmpfile = path_from("BRUSHFIRE_NO_TMPFILE", BRUSHFIRE_NO_TMPFILE);
  const std::string as_on_nfs =
      "env INTERRUPT_UNLINK=1 ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='" + no_tmpfile + "' ";
  const std::string endless_walk =
      "brushfire walk g.bfg --source 1 --walkers 1e6 --steps 1e9 --report new.html";
  const int seconds = GetParam() == "Gpu" ? 2 : 1;
  for (const std::string& job :
       {as_on_nfs + endless_walk, std::string("brushfire distances g.bfg --sources all.txt")}) {
    scratch.write("out.csv", "older");
    const auto start = std::chrono::steady_clock::now();
    const Outcome outcome = shell("timeout --preserve-status -k 20 -s INT " + std::to_string(seconds) + " " +
                                  on_backend(job) + " --output out.csv");
    EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(seconds + 3)) << job;
    EXPECT_EQ(outcome.status, 130);
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(file("out.csv"), "older");
    EXPECT_EQ(scratch.count_files(), 4);
  }
}

using AutoBackend = Command;

constexpr const char* kMakeJob =
    "brushfire generate grid --side 130 --output g.bfg && seq 1100 >many.txt && seq 2 >few.txt";
constexpr const char* kManySearches = "brushfire distances g.bfg --sources many.txt --targets few.txt --json";
// The walkers start on their target, so the job is large only in what it asks for.
constexpr const char* kManySteps =
    "brushfire walk g.bfg --source 1 --target 1 --walkers 1e4 --steps 1e5 --json";

TEST_F(AutoBackend, SaysWhyItTookTheCpu) {
  ASSERT_EQ(shell(kMakeJob).status, 0);
  const auto reason = [&](const std::string& line) { return shell(line).json("/backend_reason"); };
  EXPECT_TRUE(mentions(reason("brushfire distances g.bfg --sources few.txt --json"), {"sources times arcs"}));
  EXPECT_TRUE(
      mentions(reason("brushfire walk g.bfg --source 1 --walkers 1e4 --steps 10 --json"), {"steps in all"}));
  EXPECT_TRUE(mentions(reason("brushfire walk g.bfg --source 1 --target 1 --steps 1e9 --json"), {"walkers"}));
  for (const std::string job : {kManySearches, kManySteps}) {
    const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= " + job);
    EXPECT_EQ(outcome.json("/backend"), "\"cpu\"");
    EXPECT_TRUE(mentions(outcome.json("/backend_reason"), {"GPU"}));
    EXPECT_FALSE(mentions(outcome.json("/backend_reason"), {"below"}));
  }
}

TEST_F(AutoBackend, TakesTheGpuForALargeJobOnASmallGraph) {
  BRUSHFIRE_NEED_GPU();
  ASSERT_EQ(shell(kMakeJob).status, 0);
  EXPECT_EQ(shell(kManySearches).json("/backend"), "\"gpu\"");
  EXPECT_EQ(shell(kManySteps).json("/backend"), "\"gpu\"");
}

}  // namespace
}  // namespace brushfire::test
