// The files that go with a graph: lists of vertices, lists of pairs, and coordinates.
#include "loading.hpp"

#include <brushfire/loaders/coordinates.hpp>
#include <brushfire/loaders/vertex_list.hpp>

#include <random>

namespace brushfire::test {
namespace {

using detail::concat;

class Lists : public Loading {
 protected:
  void use_text_ids() { graph_ = load("g.csv", "from,to\nOslo,\"Paris, TX\"\nSan Jose,=x\nsource,target\n"); }

  std::string vertices(std::string_view text) {
    return attempt(text, [&](const std::string& path, std::string& seen) {
      for (const Vertex vertex : read_vertex_list(path, graph_)) seen += graph_.ids.spell(vertex) + "|";
    });
  }

  std::string pairs(std::string_view text) {
    return attempt(text, [&](const std::string& path, std::string& seen) {
      detail::read_pairs(path, graph_, [&](Vertex a, Vertex b) {
        seen += concat(graph_.ids.spell(a), ">", graph_.ids.spell(b), "|");
      });
    });
  }

  std::string points(std::string_view text) {
    return attempt(text, [&](const std::string& path, std::string& seen) {
      for (const auto& [x, y] : detail::read_coordinates(path, graph_).points) seen += concat(x, " ", y, "|");
    });
  }

 private:
  std::string attempt(std::string_view text,
                      const std::function<void(const std::string&, std::string&)>& read) try {
    std::string seen;
    read(scratch.write("list", text), seen);
    return seen;
  } catch (const InputError& error) {
    return error.what();
  }

  LoadedGraph graph_ = load("g.txt", "1 2\n2 3\n");
};

TEST_F(Lists, PairsAreReadAsPeopleSaveThem) {
  for (const char* text : {"3 1\n2 2", "3,1\r\n\r\n2, 2\r\n", "\xEF\xBB\xBF# asked\n3\t1\n2  2 # again\n",
                           "sep=;\n;\"3\";1.0;;\n;;\n;2;2\n", "Trips of May\n\nTo;From\n1;3\n2;2\n",
                           ",source,target,distance\n0,3,1,inf\n1,2,2,0\n", "u v\n3 1\n2 2\n"}) {
    EXPECT_EQ(pairs(text), "3>1|2>2|") << text;
  }
}

TEST_F(Lists, TextIdsMayHoldSeparatorsOrLookLikeAHeader) {
  use_text_ids();
  EXPECT_EQ(pairs("San Jose,\"Paris, TX\"\n'=x,Oslo\n"), "San Jose>Paris, TX|=x>Oslo|");
  EXPECT_EQ(pairs("San Jose;Paris, TX\n"), "San Jose>Paris, TX|");
  EXPECT_EQ(pairs("source,target\n"), "source>target|");
  EXPECT_EQ(vertices("Paris, TX\nSan Jose\nsource\n"), "Paris, TX|San Jose|source|");
  EXPECT_TRUE(mentions(vertices("San Josef\n"), {"line 1", "'San Josef' is not a vertex"}));
}

TEST_F(Lists, AVertexListMayHaveAHeaderThatNamesItsColumn) {
  EXPECT_EQ(vertices("Vertex\n3\n1\n3\n"), "3|1|3|");
  EXPECT_EQ(vertices("rank,id,town\n1,3,Oslo\n2,1,Rome\n"), "3|1|");
  EXPECT_TRUE(mentions(vertices("1\n2 3\n"), {"line 2", "'3'", "one vertex"}));
  EXPECT_TRUE(mentions(vertices("# none\n"), {"no vertices"}));
}

TEST_F(Lists, AFaultInPairsIsNamedWithItsLine) {
  EXPECT_TRUE(mentions(pairs("1 2\n\n1 4\n"), {"list: line 3", "'4'", "g.txt", "from 1 to 3"}));
  EXPECT_TRUE(mentions(pairs("a b\n1 2\n"), {"line 1", "'a'"}));
  EXPECT_TRUE(mentions(pairs("1,2\n3\n"), {"line 2", "target is missing"}));
  EXPECT_TRUE(mentions(pairs("1 2\n1 2 3\n"), {"line 2", "'3'", "too many"}));
  EXPECT_TRUE(mentions(pairs("1,2\n#N/A,2\n"), {"line 2", "#N/A"}));
  EXPECT_TRUE(mentions(pairs("source,target\n"), {"no pairs"}));
  std::string many;
  for (int line = 0; line < 100'000; ++line) many += "1 2\n";
  EXPECT_TRUE(mentions(pairs(many + "1 x\n"), {"line 100001", "'x'"}));
}

TEST_F(Lists, CoordinatesAreReadInEachForm) {
  for (const char* text :
       {"%%MatrixMarket matrix array real general\n% note\n3 2\n0.5\n0\n7\n-1\n2\n0\n",
        "%%MatrixMarket matrix coordinate real general\n3 2 4\n1 1 .5\n3 1 7\n1 2 -1\n2 2 2\n",
        "0.5 -1\n0 2\n7 0\n", "0,5;-1\n0;2\n7;0", "0,5 -1\n0 2\n7 0\n", "0.5 -1 9\n0 2 9\n7 0 9\n",
        "3,7,0\n1,0.5,-1\n2,0,2\n", "Sites\nLat,Lon,Node\n2,0,2\n-1,0.5,1\n0,7,3\n",
        ",x,y\n0,0.5,-1\n1,0,2\n2,7,0\n", "c a map\np aux sp co 3\nv 2 0 2\nv 1 0.5 -1\nv 3 7 0\n"}) {
    EXPECT_EQ(points(text), "0.5 -1|0 2|7 0|") << text;
  }
}

TEST_F(Lists, CoordinatesKeepTheirHeaderAboveUnitsAndFindIdsInAnyColumn) {
  EXPECT_EQ(points("lat,lon\ndeg,deg\n1,2\n3,4\n5,6\n"), "2 1|4 3|6 5|");
  use_text_ids();
  EXPECT_EQ(points("x;y;town\n6;0;target\n5;0;source\n4;0;San Jose\n3;0;Paris, TX\n2;0;Oslo\n1;0;'=x\n"),
            "1 0|2 0|3 0|4 0|5 0|6 0|");
}

TEST_F(Lists, AnyJumbleOfWordsIsReadOrRefusedWithTheFilesName) {
  const std::vector<std::string> words{
      "1", "2", "3", "0,5", "x", "y",  "id", "from", "to", "v",    "c", "\"", "#", "%%MatrixMarket",
      " ", " ", ",", ",",   ";", "\t", "\n", "\n",   "\r", "sep=;"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string text;
    for (std::size_t count = random() % 30; count > 0; --count) text += words[random() % words.size()];
    for (const std::string& outcome : {vertices(text), pairs(text), points(text)})
      EXPECT_TRUE(outcome.ends_with('|') || mentions(outcome, {"list: "})) << text;
  }
}

TEST_F(Lists, AFaultInCoordinatesIsNamedWithItsLine) {
  const std::string banner = "%%MatrixMarket matrix array real general\n";
  EXPECT_TRUE(mentions(points(banner + "4 2\n"), {"list: line 2", "4 vertices", "g.txt has 3"}));
  EXPECT_TRUE(mentions(points(banner + "3 2\n1\n2\n"), {"line 4", "after 2 of its 6"}));
  EXPECT_TRUE(mentions(points(banner + "3 2\n1\n2\n3\n4\n5\n6\n7\n"), {"line 9", "more than"}));
  EXPECT_TRUE(mentions(points("0 0\n1 1\n"), {"line 2", "after 2", "has 3"}));
  EXPECT_TRUE(mentions(points("0 0\n1 1\n2 2\n3 3\n"), {"line 4", "too many"}));
  EXPECT_TRUE(mentions(points("0 0\n1 nan\n2 2\n"), {"line 2", "'nan'"}));
  EXPECT_TRUE(mentions(points("0 0\n1\n2 2\n"), {"line 2", "missing"}));
  EXPECT_TRUE(mentions(points("0;0\n1,234;1\n2;2\n"), {"line 2", "'1,234'", "thousands"}));
  EXPECT_TRUE(mentions(points("1 0 0\n2 1 1\n1 2 2\n"), {"line 3", "'1'", "twice"}));
  EXPECT_TRUE(mentions(points("0 0 0\n1 1 1\n2 2 2\n"), {"line 1", "'0' is not a vertex"}));
}

}  // namespace
}  // namespace brushfire::test
