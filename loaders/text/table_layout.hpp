#pragma once

#include <brushfire/loaders/load.hpp>
#include <brushfire/loaders/text/text_reader.hpp>

#include <cstdint>
#include <limits>
#include <optional>

namespace brushfire::detail {

/// Such as #N/A, which a spreadsheet writes for a formula that failed.
bool starts_with_spreadsheet_error(std::string_view text);

inline bool is_comment(const Cursor& cursor) {
  const char first = cursor.peek();
  return (first == '#' && !starts_with_spreadsheet_error(cursor.rest())) || first == '%' ||
         (first == '/' && cursor.rest().starts_with("//"));
}

/// Where blanks separate the fields, a comment may follow the two ids.
inline bool at_row_end(const Cursor& cursor, std::size_t column, char separator) {
  return cursor.at_line_end() || (column >= 2 && separator == kBlanks && cursor.peek() == '#');
}

/// Passes Excel's first line "sep=;", if it is next.
std::optional<char> read_separator_line(TextReader& reader);

/// Where an edge list keeps what. Columns count from 0.
struct TableLayout {
  /// What a filled field past `width` means.
  enum class Surplus {
    kIgnored,
    kUnnamed,       ///< The header has no name for it.
    kLateWeight,    ///< The first rows have no weight.
    kSplitDecimal,  ///< If it is all digits, a decimal comma may have been taken for a separator.
  };

  char separator = kBlanks;
  char decimal_mark = '.';
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  std::size_t width = 0;
  Surplus surplus = Surplus::kIgnored;
};

/// Works the layout out from the options and the first rows, and moves the reader past any title and header.
/// Sets the `reading`'s layout, and warns of each guess that may be wrong.
TableLayout read_table_layout(TextReader& reader, const LoadOptions& options, Reading& reading);

}  // namespace brushfire::detail
