#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace brushfire::detail {

/// Until all ids are known, a token of 32 bits stands for each. An id from 0 up to this is its own token.
inline constexpr Vertex kFirstTableToken = Vertex{1} << 31;

enum class IdKind : std::uint8_t { kSigned, kPast63Bits, kText };

/// Ids that wait for their tokens. Asking for many at once spreads the cost of locks and hides cache misses.
class IdRequests {
 public:
  /// `answer` is the caller's name for the place where the token goes.
  void add(std::uint64_t bits, IdKind kind, std::uint32_t answer) {
    requests_.push_back({bits, answer, 0, 0, kind});
  }
  void add(std::string_view text, std::uint32_t answer);
  /// The latest requests, whose answers are `first` or more, keep their ids but get no answer.
  void withdraw_answers_from(std::uint32_t first);

 private:
  friend class IdTable;
  struct Request {
    std::uint64_t key;  ///< The number, or the text's hash.
    std::uint32_t answer;
    std::uint32_t text_begin;
    std::uint32_t text_size;
    IdKind kind;
  };
  std::vector<Request> requests_;
  std::string texts_;
};

/// Gives a token to each id that cannot be its own. Many threads may ask at once.
class IdTable {
 public:
  /// An answer of 2i goes to from[i], and one of 2i + 1 to to[i]. This one goes nowhere.
  static constexpr std::uint32_t kNoAnswer = ~std::uint32_t{0};

  struct Entry {
    std::uint64_t bits;  ///< Meaningless for a text.
    Vertex token;
    IdKind kind;
  };

  /// Answers the requests, and empties them.
  void answer(IdRequests& requests, Vertex* from, Vertex* to);

  [[nodiscard]] bool empty() const { return token_span() == 0; }
  /// Every token is below `kFirstTableToken` plus this.
  [[nodiscard]] std::size_t token_span() const;
  /// Ends the table's use, but for `text_of`.
  std::vector<Entry> take_entries();
  [[nodiscard]] std::string_view text_of(Vertex token) const;

 private:
  static constexpr unsigned kShardBits = 6;
  static constexpr unsigned kShards = 1U << kShardBits;

  struct [[gnu::packed]] Slot {
    std::uint64_t key;
    std::uint32_t index : 29;
    std::uint32_t kind : 2;
    std::uint32_t used : 1;
  };

  /// An open-addressed table of the ids whose hashes end in the same bits.
  struct Shard {
    std::mutex mutex;
    std::vector<Slot> slots;
    std::uint32_t size = 0;
    std::string texts;
    std::vector<std::uint64_t> text_starts;  ///< By index, up to the last text.

    [[nodiscard]] std::size_t home_of(std::uint64_t key) const;
    [[nodiscard]] std::string_view text(std::uint32_t index) const;
    std::uint32_t find_or_add(std::uint64_t key, IdKind kind, std::string_view id_text);
    void prefetch(std::span<const IdRequests::Request> group) const;
    void grow();
  };

  static Vertex token_of(std::uint32_t index, unsigned shard) {
    return kFirstTableToken + (index << kShardBits) + shard;
  }

  std::array<Shard, kShards> shards_;
};

}  // namespace brushfire::detail
