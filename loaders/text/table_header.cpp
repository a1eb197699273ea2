#include <brushfire/loaders/text/formula_guard.hpp>
#include <brushfire/loaders/text/number.hpp>
#include <brushfire/loaders/text/table_header.hpp>
#include <brushfire/loaders/text/text_reader.hpp>

#include <algorithm>

namespace brushfire::detail {
namespace {

constexpr std::size_t kMostTopRows = 32;

/// Takes "FromNodeId" to "from". A word too common to trust alone, such as "start", keeps a mark of what was
/// taken.
std::string role_in(std::string_view name) {
  std::string role = plain_name(name);
  const std::size_t size = role.size();
  for (const std::string_view filler : {"id", "name", "node", "vertex"}) {
    if (role.ends_with(filler)) role.resize(role.size() - filler.size());
    if (role.starts_with(filler)) role.erase(0, filler.size());
  }
  return role.size() < size && is_one_of(role, {"start", "end", "1", "2", "a", "b"}) ? role + " node" : role;
}

bool names_a_chosen_column(const SampleRow& row, const EdgeListOptions& options) {
  return std::any_of(row.fields.begin(), row.fields.end(), [&](const std::string& field) {
    return !field.empty() && !parse_exactly<std::size_t>(field) &&
           is_one_of(lower_case(field), {lower_case(options.source_column), lower_case(options.target_column),
                                         lower_case(options.weight_column)});
  });
}

/// Tells rows apart by the columns that mostly hold numbers.
class RowJudge {
 public:
  explicit RowJudge(const Sample& rows) : rows_(rows) {
    for (std::size_t column = 0; column < rows.back().fields.size(); ++column) {
      const auto has_number = [&](const SampleRow& row) { return is_number(row[column]); };
      // Ids may be a mix of numbers and words, so only a column of nothing but numbers tells anything.
      const auto later_rows = rows.begin() + static_cast<std::ptrdiff_t>(rows.size() / 2);
      if (column < 2 ? std::all_of(later_rows, rows.end(), has_number) : holds_for_most(rows, has_number))
        numeric_.push_back(column);
    }
  }

  [[nodiscard]] bool sees_numbers() const { return !numeric_.empty(); }

  [[nodiscard]] bool is_data(const SampleRow& row) const {
    return sees_numbers() &&
           std::all_of(numeric_.begin(), numeric_.end(), [&](std::size_t c) { return is_number(row[c]); });
  }

  /// Words where the numbers belong. No column's name starts like a formula.
  [[nodiscard]] bool is_wordy(const SampleRow& row) const {
    return row.filled_fields() >= 2 && !needs_formula_guard(row[0]) && !needs_formula_guard(row[1]) &&
           std::any_of(numeric_.begin(), numeric_.end(), [&](std::size_t c) { return !row[c].empty(); }) &&
           std::none_of(numeric_.begin(), numeric_.end(), [&](std::size_t c) { return is_number(row[c]); });
  }

  /// Whether one of a row's first two fields is an id in a later row, which shows that it is no column's
  /// name.
  [[nodiscard]] bool recurs(std::size_t index) const {
    const SampleRow& row = rows_[index];
    return std::any_of(rows_.begin() + static_cast<std::ptrdiff_t>(index) + 1, rows_.end(),
                       [&](const SampleRow& later) {
                         return (!row[0].empty() && is_one_of(row[0], {later[0], later[1]})) ||
                                (!row[1].empty() && is_one_of(row[1], {later[0], later[1]}));
                       });
  }

 private:
  const Sample& rows_;
  std::vector<std::size_t> numeric_;
};

}  // namespace

std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return plain;
}

std::optional<std::pair<std::size_t, std::size_t>> find_named_ends(const SampleRow& row) {
  constexpr std::pair<std::string_view, std::string_view> kPairs[] = {{"source", "target"},
                                                                      {"source", "destination"},
                                                                      {"source", "dest"},
                                                                      {"src", "dst"},
                                                                      {"src", "dest"},
                                                                      {"src", "tgt"},
                                                                      {"src", "trg"},
                                                                      {"src", "target"},
                                                                      {"origin", "destination"},
                                                                      {"origin", "dest"},
                                                                      {"from", "to"},
                                                                      {"start node", "end node"},
                                                                      {"1 node", "2 node"},
                                                                      {"a node", "b node"}};
  std::vector<std::string> roles(row.fields.size());
  std::transform(row.fields.begin(), row.fields.end(), roles.begin(), role_in);
  for (const auto& [source_name, target_name] : kPairs) {
    const auto source = std::find(roles.begin(), roles.end(), source_name);
    const auto target = std::find(roles.begin(), roles.end(), target_name);
    if (source != roles.end() && target != roles.end())
      return std::pair(source - roles.begin(), target - roles.begin());
  }
  return std::nullopt;
}

TableTop find_table_top(const Sample& rows, char separator, const EdgeListOptions& options,
                        Reading& reading) {
  const RowJudge judge(rows);
  std::size_t doubtful = 0;
  while (doubtful < std::min(rows.size(), kMostTopRows) && !judge.is_data(rows[doubtful])) ++doubtful;

  for (std::size_t i = 0; i < doubtful; ++i) {
    if (!find_named_ends(rows[i]) && !names_a_chosen_column(rows[i], options)) continue;
    // Split at blanks, a title such as "Flights from Oslo to Rome" has the right words too.
    if (separator == kBlanks && rows[i].fields.size() > rows.back().fields.size()) continue;
    const bool follows_edges = i > 0 && !judge.sees_numbers() && rows[i - 1].line + 1 == rows[i].line &&
                               rows[i - 1].filled_fields() == rows[i].filled_fields();
    if (follows_edges) {
      refuse_line(rows[i].line,
                  "it looks like a header, but the line above looks like an edge; pass --header ",
                  rows[i].line, " or --header none");
    }
    return {i + 1, true};
  }

  for (std::size_t i = doubtful; i-- > 0;) {
    if (!judge.is_wordy(rows[i]) || judge.recurs(i)) continue;
    if (i > 0 || !is_number(rows.back()[0])) {
      reading.warnings.push_back(concat(
          "line ", rows[i].line,
          " is taken for a header, and the edges start below it; if that is wrong, pass --header none"));
    }
    return {i + 1, true};
  }

  std::size_t title = 0;
  const auto is_title = [&](const SampleRow& row) {
    return row.filled_fields() < 2 && !is_number(row.fields.back());
  };
  while (title < doubtful && title + 1 < rows.size() && is_title(rows[title])) ++title;
  if (title > 0)
    reading.warnings.push_back(concat("the text above line ", rows[title].line, " is taken for a title"));
  if (!judge.sees_numbers() && separator != kBlanks && title + 1 < rows.size() && !judge.recurs(title)) {
    reading.warnings.push_back(concat("line ", rows[title].line,
                                      " is taken for an edge; if it is a header, pass --header ",
                                      rows[title].line));
  }
  return {title, false};
}

}  // namespace brushfire::detail
