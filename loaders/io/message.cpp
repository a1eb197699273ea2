#include <brushfire/loaders/io/message.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

namespace brushfire::detail {

Piece::Piece(std::string_view text) : text_(text) {}
Piece::Piece(std::int64_t number) : text_(std::to_string(number)) {}
Piece::Piece(std::uint64_t number) : text_(std::to_string(number)) {}
Piece::Piece(double number) {
  std::array<char, 32> digits{};
  text_.assign(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

std::string Piece::join(std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) text += piece.text_;
  return text;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kShown = 80;
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string quoted = "'";
  for (const char c : text.substr(0, kShown)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte == 0x7f) {
      quoted += {'\\', 'x', kHex[byte / 16], kHex[byte % 16]};
    } else {
      quoted += c;
    }
  }
  return quoted + (text.size() > kShown ? "...'" : "'");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string system_error_text() { return std::generic_category().message(errno); }

}  // namespace brushfire::detail
