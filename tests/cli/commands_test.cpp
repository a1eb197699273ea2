#include "command.hpp"

#include <brushfire/engine/prepared_graph.hpp>

namespace brushfire::test {
namespace {

class Cli : public Command {
 protected:
  void SetUp() override {
    scratch.write(
        "kite.mtx",
        "%%MatrixMarket matrix coordinate integer general\n5 5 5\n1 2 7\n1 3 2\n3 2 3\n2 4 1\n5 1 1\n");
  }
};

TEST_F(Cli, TakeANumberOfThreads) {
  ASSERT_EQ(run("generate grid --side 3 --output grid.mtx --threads 2").status, 0);
  EXPECT_EQ(run("bfs grid.mtx --source 1 --threads 3 --json").json("/device"), "\"CPU, 3 threads\"");
  EXPECT_EQ(shell("export OMP_NUM_THREADS=5; brushfire cores grid.mtx --json").json("/device"),
            "\"CPU, 5 threads\"");
  EXPECT_TRUE(fails(2, "info grid.mtx --threads 0", {"--threads", "'0'"}));
}

TEST_F(Cli, WritesARowForEachVertexAndNothingElseToStandardOutput) {
  EXPECT_EQ(run("sssp kite.mtx --source 1 --output -").out,
            "vertex,distance,parent\n1,0,1\n2,5,3\n3,2,1\n4,6,2\n5,inf,\n");
  EXPECT_EQ(run("bfs kite.mtx --source 4,3 --reverse --output -").out,
            "vertex,distance,parent\n1,1,3\n2,1,4\n3,0,3\n4,0,4\n5,2,1\n");
}

TEST_F(Cli, ReportsTheContractsKeysAsJson) {
  const Outcome outcome = run("sssp kite.mtx --source 1 --validate --json");
  const std::map<std::string, std::string> expected{
      {"/backend", "\"cpu\""}, {"/vertices", "5"},      {"/arcs", "5"},     {"/reached", "4"},
      {"/max_distance", "6"},  {"/sum_distance", "13"}, {"/valid", "true"}, {"/device_bytes", "0"}};
  for (const auto& [path, value] : expected) EXPECT_EQ(outcome.json(path), value) << path;
  for (const char* path : {"/rounds", "/ms/load", "/ms/upload", "/ms/prepare", "/ms/traverse", "/calls/burst",
                           "/device", "/backend_reason"}) {
    EXPECT_NE(outcome.json(path), "") << path;
  }
}

TEST_F(Cli, SummarisesForPeopleAndHintsWhenASourceReachesLittle) {
  const Outcome far = run("bfs kite.mtx --source 5");
  EXPECT_TRUE(mentions(far.out, {"cpu", "5 of 5", "load", "prepare", "traverse"}));
  EXPECT_EQ(far.err, "");
  EXPECT_TRUE(mentions(run("bfs kite.mtx --source 4").err, {"--undirected", "--reverse"}));
}

TEST_F(Cli, SaysWhichColumnsItTook) {
  scratch.write("roads.csv", "u,v,key,length\n1,2,0,5\n");
  for (const std::string command : {"info roads.csv", "sssp roads.csv --source 1", "components roads.csv",
                                    "convert roads.csv roads.mtx"}) {
    EXPECT_TRUE(mentions(run(command).out, {"source 'u', target 'v', weight 'length'", "directed"}));
    EXPECT_EQ(run(command + " --json").json("/columns/weight"), "\"length\"") << command;
  }
  const Outcome bare = shell("echo 1 2 | brushfire bfs - --source 1 --json");
  EXPECT_EQ(bare.json("/columns/target"), "2");
  EXPECT_EQ(bare.json("/columns/weight"), "null");
  EXPECT_EQ(run("info kite.mtx --json").json("/columns/source"), "null");
}

TEST_F(Cli, SpeaksTheFilesOwnIdsAndKeepsFormulasAsText) {
  scratch.write("e.csv", "from,to,km\n\"Paris, TX\",=1+1,0.1\n=1+1,@x,0.2\n");
  EXPECT_EQ(run("sssp e.csv --source 'Paris, TX' --output -").out,
            "vertex,distance,parent\n'=1+1,0.1,\"Paris, TX\"\n'@x,0.30000000000000004,'=1+1\n\"Paris, "
            "TX\",0,\"Paris, TX\"\n");
  EXPECT_EQ(shell("echo '-7 40' | brushfire bfs - --source -7 --output -").out,
            "vertex,distance,parent\n-7,0,-7\n40,1,-7\n");
}

TEST_F(Cli, KeepsDistancesExactTo63BitsAndRefusesMore) {
  scratch.write("fits.txt", "1 2 9223372036854775806\n2 3 1\n");
  const Outcome fits = run("sssp fits.txt --source 1 --validate --json");
  EXPECT_EQ(fits.json("/max_distance"), "9223372036854775807");
  EXPECT_EQ(std::stod(fits.json("/sum_distance")), 0x1p64);
  scratch.write("past.txt", "1 2 9223372036854775807\n2 3 1\n");
  EXPECT_TRUE(fails(2, "sssp past.txt --source 1", {"past.txt", "63 bits"}));
}

TEST_F(Cli, RunsTheStrategyThatIsForced) {
  ASSERT_EQ(run("generate grid --side 30 --max-weight 9 --output g.bfg").status, 0);
  const std::string sum = run("sssp g.bfg --source 1 --json").json("/sum_distance");
  const Outcome forced = run("sssp g.bfg --source 1 --enqueue compact --dedup sort --delta 4 --json");
  EXPECT_EQ(forced.json("/sum_distance"), sum);
  EXPECT_NE(forced.json("/calls/compact"), "0");
  EXPECT_NE(forced.json("/calls/sort"), "0");
  EXPECT_EQ(forced.json("/calls/queue"), "0");
  EXPECT_NE(run("bfs g.bfg --source 1 --direction pull --json").json("/calls/pull"), "0");
}

TEST_F(Cli, TracesEachRound) {
  ASSERT_EQ(run("bfs kite.mtx --source 1 --enqueue queue --trace t.json").status, 0);
  auto trace = flatten_json(read_file(scratch.path("t.json")));
  EXPECT_EQ(trace["/rounds/1/round"], "1");
  EXPECT_EQ(trace["/rounds/1/step"], "\"push\"");
  EXPECT_EQ(trace["/rounds/1/frontier"], "2");
  EXPECT_EQ(trace["/rounds/1/arcs"], "2");
  EXPECT_NE(trace["/rounds/1/microseconds"], "");
}

TEST_F(Cli, BenchTimesEachListedSource) {
  scratch.write("sources.txt",
                "\xEF\xBB\xBF"
                "1\r\n\r\n5 \r\n");
  const Outcome outcome = run("bench sssp kite.mtx --sources sources.txt --validate --json");
  EXPECT_EQ(outcome.json("/runs/0/sum_distance"), "13");
  EXPECT_EQ(outcome.json("/runs/1/source"), "5");
  EXPECT_EQ(outcome.json("/runs/1/max_distance"), "7");
  EXPECT_EQ(outcome.json("/valid"), "true");
  EXPECT_DOUBLE_EQ(std::stod(outcome.json("/median_ms")),
                   (std::stod(outcome.json("/runs/0/ms")) + std::stod(outcome.json("/runs/1/ms"))) / 2);
  scratch.write("sources.txt", "1\n6\n");
  EXPECT_TRUE(fails(2, "bench bfs kite.mtx --sources sources.txt", {"sources.txt: line 2", "'6'"}));
}

TEST_F(Cli, InfoShowsHowAFileWasRead) {
  scratch.write("e.txt", "1 2 4\n1 2 -3\n2 2 0.5\n1 9 0\n");
  const Outcome outcome = run("info e.txt --json");
  const std::map<std::string, std::string> expected{
      {"/vertices", "3"},       {"/arcs", "3"},          {"/directed", "true"},    {"/weights", "\"real\""},
      {"/self_loops", "1"},     {"/parallel_arcs", "1"}, {"/min_weight", "-3.0"},  {"/max_weight", "0.5"},
      {"/out_degree/max", "2"}, {"/in_degree/min", "0"}, {"/format", "\"edges\""}, {"/last_id", "9"}};
  for (const auto& [path, value] : expected) EXPECT_EQ(outcome.json(path), value) << path;
  scratch.write("c.mtx", "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 3 4\n");
  EXPECT_EQ(run("info c.mtx --json").json("/weights"), "\"complex\"");
}

TEST_F(Cli, GeneratesAGridWhoseHopsAreKnown) {
  ASSERT_EQ(run("generate grid --side 20 --output g.mtx").status, 0);
  const Outcome outcome = run("bfs g.mtx --source 1 --json");
  EXPECT_EQ(outcome.json("/arcs"), std::to_string(4 * 20 * 19));
  EXPECT_EQ(outcome.json("/sum_distance"), std::to_string(20 * 20 * 19));
}

TEST_F(Cli, ConvertsWithoutChangingAnAnswerAndReadsAnyFormatFromAPipe) {
  const std::string expected = run("sssp kite.mtx --source 1 --output -").out;
  for (const std::string name : {"k.bfg", "k.csv", "k.mtx"}) {
    ASSERT_EQ(run("convert kite.mtx " + name).status, 0);
    EXPECT_EQ(shell("cat " + name + " | brushfire sssp - --source 1 --output -").out, expected) << name;
  }
  EXPECT_EQ(scratch.count_files(), 4);
}

TEST_F(Cli, RefusesBadUsageAndNamesTheValue) {
  EXPECT_TRUE(fails(2, "", {"command"}));
  EXPECT_TRUE(fails(2, "dfs kite.mtx", {"'dfs'"}));
  EXPECT_TRUE(fails(2, "bfs --source 1", {"GRAPH"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx", {"--source"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source", {"source"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source 1 2", {"'2'"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source 1,0", {"'0'", "kite.mtx", "from 1 to 5"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source 1 --fast", {"'--fast'"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source 1 --backend tpu", {"'tpu'", "auto, gpu, cpu"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source 1 --direction pull --dedup sort", {"pull"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source 1 --output - --json", {"--json"}));
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source 1 --output ./kite.mtx", {"overwrite"}));
  EXPECT_TRUE(fails(2, "sssp kite.mtx --source 1 --delta -1", {"--delta '-1'"}));
  EXPECT_TRUE(fails(2, "info kite.mtx --format xml", {"'xml'"}));
  EXPECT_TRUE(fails(2, "convert kite.mtx k.mtx.gz", {"k.mtx.gz", "compress"}));
  EXPECT_TRUE(fails(2, "generate grid --output g.mtx", {"--side"}));
  EXPECT_TRUE(fails(2, "generate grid --side 70000 --output g.mtx", {"70000"}));
  EXPECT_EQ(scratch.count_files(), 1);
}

TEST_F(Cli, RefusesBadQueriesAndNamesTheValue) {
  scratch.write("pairs.txt", "1 2\n3 9\n");
  scratch.write("signs.txt", "7 8 -4\n");
  EXPECT_TRUE(fails(2, "bfs kite.mtx --source 1 --target 6", {"the target '6'", "from 1 to 5"}));
  EXPECT_TRUE(fails(2, "sssp kite.mtx --source 1 --max-distance -1", {"--max-distance '-1'"}));
  EXPECT_TRUE(fails(2, "sssp kite.mtx --source 1 --max-distance nan", {"--max-distance 'nan'"}));
  EXPECT_TRUE(fails(2, "sssp kite.mtx --source 1 --nearest", {"--output"}));
  EXPECT_TRUE(fails(2, "distances kite.mtx", {"--pairs", "--sources"}));
  EXPECT_TRUE(fails(2, "distances kite.mtx --pairs pairs.txt", {"pairs.txt: line 2", "'9'"}));
  EXPECT_TRUE(fails(2, "distances kite.mtx --pairs pairs.txt --targets pairs.txt", {"--targets"}));
  EXPECT_TRUE(fails(2, "distances kite.mtx --pairs pairs.txt --output pairs.txt", {"overwrite"}));
  EXPECT_TRUE(fails(2, "distances kite.mtx --pairs pairs.txt --output - --json", {"--json"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --source 1", {"--steps"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --source 1 --steps 1 --walkers -3", {"--walkers '-3'"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --steps 1", {"--source", "--walkers-each"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --steps 1 --walkers-each 0", {"--walkers-each '0'"}));
  EXPECT_TRUE(
      fails(2, "walk kite.mtx --steps 1 --walkers-each 9000000000000000000", {"--walkers-each", "64 bits"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --steps 1 --walkers-each 1 --walkers 1", {"only one"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --source 1 --steps 1 --p 0", {"--p '0'", "above 0"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --source 1 --steps 1 --q -1", {"--q '-1'", "above 0"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --source --p --steps 1", {"source", "--p"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --source 1 --steps 1 --walks a --corpus a", {"--corpus", "both"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --source 1 --steps 1 --restart 1.5", {"--restart '1.5'"}));
  EXPECT_TRUE(fails(2, "walk kite.mtx --source 1 --steps 1 --target 2,3", {"one target", "'2,3'"}));
  EXPECT_TRUE(
      fails(2, "walk signs.txt --source 7 --steps 1 --weighted", {"from 7 to 8", "-4", "--weights abs"}));
  EXPECT_EQ(run("walk signs.txt --source 7 --steps 1 --json").json("/steps"), "1");
}

TEST_F(Cli, SaysWhatAGraphTooLargeForMemoryNeeds) {
  EXPECT_TRUE(fails(1, "generate uniform --scale 31 --edge-factor 400 --output g.bfg",
                    {"out of memory", "needs", "MiB"}));
}

TEST_F(Cli, NeverFallsBackFromTheBackendAskedFor) {
  if (gpu_available()) {
    EXPECT_EQ(run("bfs kite.mtx --source 1 --backend gpu --json").json("/backend"), "\"gpu\"");
  } else {
    EXPECT_TRUE(fails(1, "bfs kite.mtx --source 1 --backend gpu", {"GPU"}));
  }
}

TEST_F(Cli, LeavesAnOlderFileAsItWasWhenTheDiskFills) {
  ASSERT_EQ(run("generate grid --side 300 --output g.bfg").status, 0);
  for (const std::string command : {"bfs g.bfg --source 1 --output out.csv", "convert g.bfg out.csv"}) {
    const std::string older = scratch.write("out.csv", "older");
    const Outcome outcome = shell("ulimit -f 100 && brushfire " + command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(mentions(outcome.err, {"cannot write out.csv"}));
    EXPECT_EQ(read_file(older), "older");
    EXPECT_EQ(scratch.count_files(), 3);
  }
  EXPECT_TRUE(fails(1, "info kite.mtx >/dev/full", {"No space"}));
}

TEST_F(Cli, ShowsProgressOnATerminalAndNoneInAPipe) {
  if (shell("command -v script").status != 0) GTEST_SKIP() << "needs script(1) for a terminal";
  const std::string slow_load = "(sleep 1; cat kite.mtx) | brushfire info -";
  EXPECT_TRUE(mentions(shell("script -qec '" + slow_load + "' /dev/null").out, {"\rreading ", "5 vertices"}));
  EXPECT_EQ(shell(slow_load).err, "");
  ASSERT_EQ(
      shell("brushfire generate grid --side 200 --max-weight 9 --output g.bfg && seq 40000 >all.txt").status,
      0);
  for (const auto& [job, shown] :
       {std::pair("distances g.bfg --sources all.txt --json", "\rsearching ["),
        std::pair("walk g.bfg --source 1 --walkers 1e6 --steps 1e9", "\rwalking ")}) {
    // The job would take minutes, so it is stopped once it has shown itself.
    const std::string on_terminal = "script -qefc 'echo $$ >pid; exec timeout 20 brushfire " +
                                    std::string(job) + " --backend cpu' /dev/null";
    EXPECT_TRUE(
        mentions(shell(on_terminal + " | (head -c 40; kill $(cat pid); cat >/dev/null)").out, {shown}));
  }
}

TEST_F(Cli, NamesAGraphThatIsCutShortWhileItIsInUse) {
  ASSERT_EQ(shell("brushfire generate grid --side 200 --output g.bfg && mkfifo sources").status, 0);
  // The command opens the pipe only once it has loaded the graph.
  const Outcome outcome = shell(
      "{ exec 3>sources; truncate -s 0 g.bfg; echo 1 >&3; } & "
      "brushfire distances g.bfg --sources sources --backend cpu --output table.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err, {"g.bfg: the file was cut short"}));
  EXPECT_EQ(shell("ls").out.find("table"), std::string::npos);
}

TEST_F(Cli, GivesExamplesInEveryHelp) {
  for (const std::string command :
       {"", "bfs", "sssp", "distances", "components", "walk", "bench", "info", "convert", "generate"}) {
    const Outcome outcome = run(command + " --help");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(mentions(outcome.out, {"Examples:\n  brushfire " + command}));
  }
}

}  // namespace
}  // namespace brushfire::test
