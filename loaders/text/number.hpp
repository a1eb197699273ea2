#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace brushfire::detail {

template <class T>
std::optional<T> parse_exactly(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

struct Number {
  enum class Kind {
    kNone,
    kInteger,
    kReal,
    kHugeInteger,  ///< Digits only, but past 63 bits.
    kHugeReal,     ///< Too large or too small for a double.
  };

  [[nodiscard]] bool exists() const { return kind != Kind::kNone; }
  /// Also for a spelling such as 1e3 or 12.0, where the double is sure to be exact.
  [[nodiscard]] std::optional<std::int64_t> whole() const;

  Kind kind = Kind::kNone;
  std::int64_t integer = 0;
  double real = 0;  ///< Set for integers too.
};

/// Takes what `std::from_chars` does, a leading plus, and Fortran's exponent (1D+3).
Number parse_number(std::string_view text, char decimal_mark = '.');

}  // namespace brushfire::detail
