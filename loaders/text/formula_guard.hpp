#pragma once

#include <brushfire/loaders/text/number.hpp>

#include <string_view>

namespace brushfire::detail {

/// Whether a text in a CSV file needs an apostrophe before it, lest a spreadsheet run it as a formula.
/// Apostrophes already there are looked past, so that reading can undo the guard exactly. A negative integer
/// is harmless.
inline bool needs_formula_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' \t");
  if (first == std::string_view::npos) return false;
  const char c = text[first];
  return (c == '=' || c == '+' || c == '-' || c == '@') && !parse_exactly<std::int64_t>(text.substr(first));
}

}  // namespace brushfire::detail
