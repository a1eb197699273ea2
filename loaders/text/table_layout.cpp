#include <brushfire/loaders/text/number.hpp>
#include <brushfire/loaders/text/table_header.hpp>
#include <brushfire/loaders/text/table_layout.hpp>

#include <algorithm>

namespace brushfire::detail {
namespace {

using Surplus = TableLayout::Surplus;

std::string_view name_separator(char separator) {
  switch (separator) {
    case kBlanks:
      return "blanks";
    case '\t':
      return "tabs";
    case ',':
      return "commas";
    case ';':
      return "semicolons";
    case '|':
      return "bars";
    default:
      return "the given character";
  }
}

/// The header, if any, and the first rows of edges.
class Table {
 public:
  Table(SampleRow header, Sample rows, const LoadOptions& options, Reading& reading)
      : header_(std::move(header)), rows_(std::move(rows)), options_(options), reading_(reading) {}

  TableLayout lay_out(char separator) {
    layout_.separator = separator;
    choose_ends();
    const std::string& chosen = options_.edge_list.weight_column;
    const bool wanted = chosen != "none" && (options_.weights != WeightRule::kUnit || options_.drop_zeros);
    if (wanted) layout_.weight = chosen.empty() ? guess_weight() : find_column(chosen, "--weight-column");
    if (layout_.source == layout_.target || layout_.weight == layout_.source ||
        layout_.weight == layout_.target) {
      refuse(
          "the source, the target and the weight need a column each; see --source-column, --target-column "
          "and --weight-column");
    }
    if (layout_.weight)
      layout_.decimal_mark = options_.edge_list.decimal_mark ? *options_.edge_list.decimal_mark
                                                             : guess_decimal_mark(*layout_.weight);
    if (wanted) limit_width();
    describe();
    return layout_;
  }

 private:
  template <class Test>
  [[nodiscard]] bool any_in_column(std::size_t column, Test test) const {
    return std::any_of(rows_.begin(), rows_.end(), [&](const SampleRow& row) { return test(row[column]); });
  }
  [[nodiscard]] bool is_filled(std::size_t column) const {
    return any_in_column(column, [](std::string_view field) { return !field.empty(); });
  }
  [[nodiscard]] bool shows_decimals(std::size_t column, char mark) const {
    return any_in_column(column, [&](std::string_view field) { return has_sure_decimal(field, mark); });
  }
  [[nodiscard]] bool is_end(std::size_t column) const {
    return column == layout_.source || column == layout_.target;
  }

  [[nodiscard]] std::string name_column(std::size_t column) const {
    return concat("column ", column + 1, header_[column].empty() ? "" : concat(" ", quote(header_[column])));
  }

  [[nodiscard]] std::size_t find_column(const std::string& chosen, std::string_view option) const {
    if (const auto number = parse_exactly<std::uint16_t>(chosen); number && *number > 0) return *number - 1;
    std::vector<std::string> names;
    for (const std::string& field : header_.fields) {
      if (lower_case(field) == lower_case(chosen)) return names.size();
      names.push_back(quote(field));
    }
    refuse(option, " ", quote(chosen),
           " names no column: ", names.empty() ? "no header was found" : "the header has " + join(names),
           ". A column's number, from 1, will also do");
  }

  void choose_ends() {
    // A first column with no name is a margin, or the row numbers of a data frame.
    const bool margin =
        header_.fields.empty() ? !is_filled(0) : header_[0].empty() && header_.filled_fields() >= 2;
    first_column_ = margin ? 1 : 0;
    const bool title =
        layout_.separator == kBlanks && !rows_.empty() && header_.fields.size() > rows_.back().fields.size();
    if (title) header_.fields.clear();
    const auto named = find_named_ends(header_);
    named_ = named.has_value();
    std::tie(layout_.source, layout_.target) = named.value_or(std::pair(first_column_, first_column_ + 1));
    const EdgeListOptions& table = options_.edge_list;
    if (!table.source_column.empty()) layout_.source = find_column(table.source_column, "--source-column");
    if (!table.target_column.empty()) layout_.target = find_column(table.target_column, "--target-column");
  }

  [[nodiscard]] std::optional<std::size_t> find_weight_named(
      std::initializer_list<std::string_view> beginnings) const {
    for (std::size_t column = 0; column < header_.fields.size(); ++column) {
      const std::string name = plain_name(header_[column]);
      const auto begins = [&](std::string_view beginning) { return name.starts_with(beginning); };
      if (!is_end(column) && std::any_of(beginnings.begin(), beginnings.end(), begins)) return column;
    }
    return std::nullopt;
  }

  /// No weights, unless they are needed and the file may mean some.
  std::nullopt_t doubt_weight(const std::string& doubt) {
    if (options_.purpose == Purpose::kCopy || options_.purpose == Purpose::kLengths) {
      refuse_line(rows_.front().line, doubt,
                  "; choose the weights with --weight-column, or do without by --weight-column none");
    }
    reading_.warnings.push_back(doubt + ", so it is ignored");
    return std::nullopt;
  }

  std::optional<std::size_t> guess_weight() {
    if (rows_.empty()) return std::nullopt;
    const std::size_t third = first_column_ + 2;
    const bool ends_lead = layout_.source < third && layout_.target < third;
    auto column = find_weight_named({"weight", "edgeweight"});
    if (!column && !(ends_lead && any_in_column(third, is_number)))
      column = find_weight_named({"cost", "dist", "length", "value"});
    if (!column && ends_lead && is_filled(third)) column = third;
    if (column) {
      if (any_in_column(*column, is_number)) return column;
      if (!is_filled(*column)) return doubt_weight(name_column(*column) + " is empty");
      return doubt_weight(
          concat(name_column(*column), " holds ", quote(rows_.front()[*column]), ", which is not a number"));
    }
    for (std::size_t other = first_column_; other < rows_.front().fields.size(); ++other) {
      if (is_end(other) || !any_in_column(other, is_number) ||
          is_one_of(plain_name(header_[other]), {"id", "index", "edgeid"}))
        continue;
      if (rows_.front().filled_fields() == 3) return other;
      return doubt_weight(name_column(other) + " may or may not be the weights");
    }
    return std::nullopt;
  }

  [[nodiscard]] char guess_decimal_mark(std::size_t column) const {
    if (shows_decimals(column, ',')) return ',';
    // Spreadsheets write semicolons where a point marks thousands.
    if (layout_.separator != ';' || options_.purpose == Purpose::kHops || shows_decimals(column, '.'))
      return '.';
    for (const SampleRow& row : rows_) {
      if (row[column].find('.') == std::string_view::npos || !is_number(row[column])) continue;
      refuse_line(row.line, "the point in ", quote(row[column]),
                  " may mark decimals or thousands. Pass --decimal point, or remove the thousands marks");
    }
    return '.';
  }

  void limit_width() {
    const std::size_t third = first_column_ + 2;
    if (named_ && header_.fields.size() > 2) {
      layout_.width = header_.fields.size();
      layout_.surplus = Surplus::kUnnamed;
    } else if (!layout_.weight && std::max(layout_.source, layout_.target) < third && !is_filled(third)) {
      layout_.width = third;
      layout_.surplus = Surplus::kLateWeight;
    } else if (layout_.weight && layout_.separator == ',' && !options_.edge_list.decimal_mark) {
      layout_.width = header_.fields.size();
      if (layout_.width == 0 && !rows_.empty()) {
        const auto shorter = [](const SampleRow& a, const SampleRow& b) {
          return a.fields.size() < b.fields.size();
        };
        layout_.width = std::min_element(rows_.begin(), rows_.end(), shorter)->fields.size();
      }
      layout_.surplus = Surplus::kSplitDecimal;
    }
  }

  void describe() {
    reading_.layout = concat("separated by ", name_separator(layout_.separator),
                             header_.fields.empty() ? "" : concat(", header on line ", header_.line),
                             ", from ", name_column(layout_.source), " to ", name_column(layout_.target),
                             layout_.weight ? ", weights in " + name_column(*layout_.weight) : "",
                             layout_.decimal_mark == ',' ? ", decimal commas" : "");
  }

  SampleRow header_;
  Sample rows_;
  const LoadOptions& options_;
  Reading& reading_;
  TableLayout layout_;
  std::size_t first_column_ = 0;
  bool named_ = false;
};

/// Without its extension, as on standard input, DIMACS would pass for edges from a vertex called "a".
void reject_dimacs(const Sample& rows) {
  const auto is_arc = [](const SampleRow& row) {
    return row.fields.size() == 4 && row[0] == "a" && is_number(row[1]) && is_number(row[2]);
  };
  const auto is_problem = [](const SampleRow& row) {
    return row.fields.size() == 4 && row[0] == "p" && row[1] == "sp";
  };
  if (holds_for_most(rows, is_arc) || std::any_of(rows.begin(), rows.end(), is_problem)) {
    refuse("it looks like DIMACS rather than an edge list; say which with --format dimacs or --format edges");
  }
}

}  // namespace

std::optional<char> read_separator_line(TextReader& reader) {
  std::string line = lower_case(Cursor(reader.look_ahead()).line().substr(0, 8));
  std::erase(line, '"');
  if (line.size() != 5 || !line.starts_with("sep=")) return std::nullopt;
  reader.skip_lines(1);
  return line.back();
}

bool starts_with_spreadsheet_error(std::string_view text) {
  const auto errors = {"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"};
  return std::any_of(errors.begin(), errors.end(),
                     [&](const char* error) { return text.starts_with(error); });
}

TableLayout read_table_layout(TextReader& reader, const LoadOptions& options, Reading& reading) {
  const EdgeListOptions& table = options.edge_list;
  const std::uint64_t header_line = table.header_line.value_or(0);
  std::string header_text;
  if (header_line > 0) {
    reader.skip_lines(header_line - 1);
    if (reader.look_ahead().empty()) refuse("--header ", header_line, " is past the end of the file");
    header_text = std::string(Cursor(reader.look_ahead()).line()) + '\n';
    header_text.erase(0, header_text.find_first_not_of("#% "));
    reader.skip_lines(1);
  }
  while (reader.skip_to_content("") && is_comment(Cursor(reader.look_ahead()))) reader.skip_lines(1);
  const std::optional<char> declared = read_separator_line(reader);
  const std::string_view lines = reader.look_ahead();
  const char separator = table.separator ? *table.separator : declared ? *declared : guess_separator(lines);
  Sample rows = take_sample(lines, reader.line(), separator);
  if (!options.format) reject_dimacs(rows);

  SampleRow header;
  if (const Sample given = take_sample(header_text, header_line, separator); !given.empty())
    header = given.front();
  if (!table.header_line && !rows.empty()) {
    const TableTop top = find_table_top(rows, separator, table, reading);
    if (top.ends_with_header) header = rows[top.rows - 1];
    if (top.rows > 0) reader.skip_lines(rows[top.rows - 1].line + 1 - reader.line());
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(top.rows));
  }
  return Table(std::move(header), std::move(rows), options, reading).lay_out(separator);
}

}  // namespace brushfire::detail
