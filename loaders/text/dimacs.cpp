#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/text/fields.hpp>
#include <brushfire/loaders/text/readers.hpp>

#include <algorithm>

namespace brushfire::detail {
namespace {

constexpr std::string_view kCommentMarks = "cC#%";

/// The line "p sp VERTICES ARCS".
struct Problem {
  std::uint64_t line = 0;
  Vertex vertices = 0;
  std::uint64_t arcs = 0;
};

std::optional<Problem> read_problem(TextReader& reader) {
  if (!reader.skip_to_content(kCommentMarks)) refuse("the file is empty but for comments");
  const char first = Cursor(reader.look_ahead()).peek();
  if (first != 'p' && first != 'P') return std::nullopt;
  Problem problem{reader.line()};
  reader.parse_line("", [&](Cursor& cursor) {
    if (lower_case(cursor.field()) != "p" || lower_case(cursor.field()) != "sp") {
      refuse(quote(cursor.line()), " is no shortest-path problem line, which reads 'p sp VERTICES ARCS'");
    }
    problem.vertices = static_cast<Vertex>(read_whole(cursor, "the number of vertices", 0, kMaxVertices));
    problem.arcs = read_whole(cursor, "the number of arcs", 0, kMaxEntries);
    expect_line_end(cursor);
  });
  return problem;
}

/// Moves past the "a" of the next arc. Returns false at the end of the block.
bool find_arc(Cursor& cursor) {
  for (; !cursor.done(); cursor.next_line()) {
    if (cursor.at_line_end() || kCommentMarks.find(cursor.peek()) != std::string_view::npos) continue;
    const std::string_view kind = cursor.field();
    if (kind == "a" || kind == "A") return true;
    if (kind == "p" || kind == "P") refuse("a problem line may stand only once, before the arcs");
    refuse(quote(cursor.line()),
           " is no DIMACS line, which starts with c, p or a. If the file is a plain edge list, ",
           "read it with --format edges");
  }
  return false;
}

/// From 0 to `vertices`: which end of that range is unused shows only later.
Vertex read_declared_id(Cursor& cursor, Batch& batch, Vertex vertices) {
  std::uint64_t id = 0;
  if (!cursor.try_number(id)) id = read_whole(cursor, "the vertex", 0, vertices);
  if (id > vertices) refuse("the vertex ", id, " is out of range (1 to ", vertices, ")");
  if (id == 0) batch.remark(Remark::kOddId, cursor, "0");
  return static_cast<Vertex>(id);
}

/// The declared vertices count from 1, or from 0 in a file that uses 0.
VertexIds number_declared_ids(ArcList& arcs, const Problem& problem, const std::optional<Remark>& zero) {
  for_each_range(arcs.size(), [&](std::size_t begin, std::size_t end) {
    for (Vertex* column : {arcs.from.data(), arcs.to.data()}) {
      if (!zero) std::for_each(column + begin, column + end, [](Vertex& id) { --id; });
      if (!zero || std::find(column + begin, column + end, problem.vertices) == column + end) continue;
      refuse_line(zero->line, "the vertex 0 is out of range (1 to ", problem.vertices, ")");
    }
  });
  return VertexIds::counting_from(zero ? 0 : 1, problem.vertices);
}

}  // namespace

Matrix read_dimacs(Input& input, const LoadOptions& options, Reading& reading) {
  TextReader reader(input);
  const std::optional<Problem> problem = read_problem(reader);
  const ValueRule rule(options);
  const ValueReader values(rule);
  IdTable table;

  Grammar grammar;
  if (problem) {
    grammar.declared_records = problem->arcs;
    grammar.surplus =
        concat("there are more arcs than the ", problem->arcs, " that line ", problem->line, " declares");
  }
  grammar.parse = [&](Cursor& cursor, Batch& batch) {
    IdReader ids(table, batch, false);
    for (; find_arc(cursor); cursor.next_line()) {
      batch.count_record();
      const Vertex from = problem ? read_declared_id(cursor, batch, problem->vertices) : ids.read(cursor, 0);
      const Vertex to = problem ? read_declared_id(cursor, batch, problem->vertices) : ids.read(cursor, 1);
      if (values.integer_or_real(cursor, batch)) {
        batch.add_arc(from, to);
      } else if (!problem) {
        ids.drop_arc(from, to);
      }
      expect_line_end(cursor);
    }
    ids.finish();
  };

  ArcList arcs(rule.type_for(Field::kInteger));
  const ScanResult scan = scan_entries(reader, grammar, arcs);
  reading.layout = problem ? "shortest-path problem" : "arcs without a problem line";
  reading.field = scan.real ? Field::kReal : Field::kInteger;
  reading.entries = scan.records;
  if (!problem) return number_free_ids(std::move(arcs), table, scan.remarks, options, reading);
  if (scan.records < problem->arcs) {
    refuse_line(scan.last_line, "the file is truncated: it ends after ", scan.records,
                " arcs, fewer than the ", problem->arcs, " that line ", problem->line, " declares");
  }
  VertexIds ids = number_declared_ids(arcs, *problem, scan.remarks[Remark::kOddId]);
  return {std::move(arcs), std::move(ids), problem->vertices};
}

}  // namespace brushfire::detail
