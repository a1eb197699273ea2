#include <brushfire/loaders/text/fields.hpp>
#include <brushfire/loaders/text/readers.hpp>
#include <brushfire/loaders/text/table_layout.hpp>
#include <brushfire/loaders/text/table_sample.hpp>

#include <algorithm>

namespace brushfire::detail {
namespace {

using Surplus = TableLayout::Surplus;

/// KONECT opens a file with "% sym", "% asym" or "% bip".
std::string konect_kind(std::string_view head) {
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  head.remove_prefix(std::min(head.size(), head.find_first_not_of(" \t\r\n")));
  if (!head.starts_with('%')) return "";
  head.remove_prefix(std::min(head.size(), head.find_first_not_of("% \t")));
  return lower_case(head.substr(0, head.find_first_of(" \t\r\n,;")));
}

bool is_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

class RowParser {
 public:
  RowParser(const TableLayout& layout, const ValueRule& rule, IdTable& table)
      : layout_(layout),
        last_column_(std::max({layout.source, layout.target, layout.weight.value_or(0)})),
        values_(rule, layout.decimal_mark, "; --weight-column chooses another column, or none"),
        table_(table) {}

  void operator()(Cursor& cursor, Batch& batch) const {
    IdReader ids(table_, batch, layout_.separator != kBlanks);
    for (; !cursor.done(); cursor.next_line()) {
      if ((cursor.peek() < '0' || cursor.peek() > '9') && is_no_edge(cursor, batch)) continue;
      batch.count_record();
      Vertex from = 0;
      Vertex to = 0;
      bool kept = true;
      for (std::size_t column = 0; column <= last_column_; ++column) {
        if (column == layout_.source) {
          from = ids.read(cursor, 0);
        } else if (column == layout_.target) {
          to = ids.read(cursor, 1);
        } else if (column == layout_.weight) {
          kept = values_.integer_or_real(cursor, batch);
        } else {
          cursor.field();
        }
      }
      if (!cursor.at_line_end()) check_remaining_fields(cursor);
      if (kept) {
        batch.add_arc(from, to);
      } else {
        ids.drop_arc(from, to);
      }
    }
    ids.finish();
  }

 private:
  /// A comment, or a row of empty fields.
  bool is_no_edge(const Cursor& cursor, Batch& batch) const {
    if (is_comment(cursor)) {
      if (!batch.remarks[Remark::kComment]) batch.remark(Remark::kComment, cursor, cursor.line());
      return true;
    }
    if (cursor.peek() == '#')
      refuse(quote(cursor.line()),
             " starts with a spreadsheet's error value; if that is an id, put it in quotes");
    if (!cursor.at_line_end() && cursor.peek() != '"' && cursor.peek() != layout_.separator) return false;
    for (Cursor fields = cursor; !fields.at_line_end();) {
      if (!fields.field().empty()) return false;
    }
    return true;
  }

  void check_remaining_fields(Cursor& cursor) const {
    for (std::size_t column = last_column_ + 1; !at_row_end(cursor, column, layout_.separator); ++column) {
      const std::string_view field = cursor.field();
      if (column < layout_.width || field.empty()) continue;
      if (layout_.surplus == Surplus::kLateWeight && column == layout_.width) {
        refuse("it has a third field, ", quote(field),
               ", but the first rows have none. Give every edge a weight, skip a ",
               "line of counts with --header, or pass --weight-column none");
      }
      if (layout_.surplus == Surplus::kUnnamed && is_number(field)) {
        refuse("it has more fields than the header, ", quote(field),
               " among them. Quote a value with a decimal comma, or add the missing name");
      }
      if (layout_.surplus == Surplus::kSplitDecimal && column == layout_.width && is_digits(field)) {
        refuse("it has more fields than other rows, so the comma before ", quote(field),
               " may be part of a number. Quote such values, or pass --decimal point if it is a separator");
      }
    }
  }

  TableLayout layout_;
  std::size_t last_column_;
  ValueReader values_;
  IdTable& table_;
};

}  // namespace

Matrix read_edge_list(Input& input, const LoadOptions& options, Reading& reading) {
  const std::string kind = konect_kind(input.head());
  TextReader reader(input);
  const TableLayout layout = read_table_layout(reader, options, reading);
  const ValueRule rule(options);
  IdTable table;
  Grammar grammar;
  grammar.separator = layout.separator;
  grammar.parse = RowParser(layout, rule, table);
  ArcList arcs(rule.type_for(layout.weight ? Field::kInteger : Field::kPattern));
  const ScanResult scan = scan_entries(reader, grammar, arcs);
  if (scan.records == 0) refuse("the file lists no edges");

  reading.field = !layout.weight ? Field::kPattern : scan.real ? Field::kReal : Field::kInteger;
  reading.entries = scan.records;
  if (kind == "bip" && !options.bipartite) {
    reading.warnings.emplace_back(
        "it opens with '% bip', so each side has its own ids; --bipartite keeps them apart");
  }
  Matrix matrix = number_free_ids(std::move(arcs), table, scan.remarks, options, reading);
  if (const auto& comment = scan.remarks[Remark::kComment]; comment && matrix.ids.are_text()) {
    reading.warnings.push_back(
        concat("line ", comment->line, ", ", quote(comment->text),
               ", is taken for a comment; if it is an edge, put its first id in quotes"));
  }
  if (kind == "sym") {
    matrix.mirrors = Mirrors::kSame;
    if (options.bipartite) {  // the mirrors make the matrix square
      matrix.columns = std::max(matrix.columns, matrix.ids.size());
      matrix.ids = VertexIds::counting_from(1, matrix.columns);
    }
  }
  return matrix;
}

}  // namespace brushfire::detail
