#include <brushfire/loaders/text/number.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace brushfire::detail {

std::optional<std::int64_t> Number::whole() const {
  constexpr double kExactBelow = 0x1p53;
  if (kind == Kind::kInteger) return integer;
  if (kind != Kind::kReal || std::trunc(real) != real || std::abs(real) >= kExactBelow) return std::nullopt;
  return static_cast<std::int64_t>(real);
}

Number parse_number(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto integer = parse_exactly<std::int64_t>(text)) {
    return {Number::Kind::kInteger, *integer, static_cast<double>(*integer)};
  }
  if (decimal_mark != '.' && text.find('.') != std::string_view::npos) return {};
  std::string plain(text);
  std::replace(plain.begin(), plain.end(), decimal_mark, '.');
  const std::size_t sign = plain.find_last_of("+-");
  if (sign != std::string::npos && sign > 0 && (plain[sign - 1] == 'D' || plain[sign - 1] == 'd'))
    plain[sign - 1] = 'e';

  double real = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), real);
  if (error == std::errc::invalid_argument || end != plain.data() + plain.size()) return {};
  if (error != std::errc()) return {Number::Kind::kHugeReal, 0, std::nan("")};
  const bool digits_only = plain.find_first_not_of("-0123456789") == std::string::npos;
  return {digits_only ? Number::Kind::kHugeInteger : Number::Kind::kReal, 0, real};
}

}  // namespace brushfire::detail
