#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <type_traits>
#include <vector>

namespace brushfire::detail::mpi {

/// Where each rank's run of items starts, then the end.
using Starts = std::vector<std::uint64_t>;

/// The ranks of one job, and all that they say to each other.
///
/// Every operation opens with the same collective, a swap of cards. A rank that fails sends a card that says
/// so, and whichever operation the others come to next throws its error. So no failure leaves a rank waiting.
class Group {
 public:
  /// Works on a duplicate of `communicator`, so that no message can be taken for one of the caller's.
  explicit Group(MPI_Comm communicator);
  Group(Group&&) = delete;
  ~Group();

  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Among the ranks on this machine.
  [[nodiscard]] int local_rank() const { return local_rank_; }
  [[nodiscard]] int local_size() const { return local_size_; }
  /// To other ranks so far, cards included.
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

  /// Runs `body`, which may use the group. If it throws on any rank, all throw the lowest such rank's error.
  template <class Body>
  auto together(Body body) -> decltype(body()) try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      meet();
    } else {
      auto result = body();
      meet();
      return result;
    }
  } catch (...) {
    fail();
  }

  /// Throws an error that every rank has made for itself. Unlike any other, it keeps its type.
  [[noreturn]] void throw_together(std::exception_ptr error);

  /// Waits for all ranks.
  void meet();

  /// Every rank's `own`.
  template <class T>
  std::vector<T> gather(const T& own) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size_);
    gather(&own, all.data(), sizeof(T));
    return all;
  }

  std::uint64_t sum(std::uint64_t own);
  std::uint64_t max(std::uint64_t own);
  bool any(bool own) { return max(own ? 1 : 0) != 0; }

  /// Where each rank's items will land, if this rank sends `outgoing`.
  Starts incoming(const Starts& outgoing);

  /// Sends each rank its run of `from`. What comes back lands in `to`, in the order of the ranks.
  Starts exchange(const void* from, const Starts& outgoing, void* to, std::size_t item_bytes);

  /// The same, into a new vector.
  template <class T>
  std::vector<T> exchange(const T* from, const Starts& outgoing) {
    std::vector<T> items(incoming(outgoing).back());
    exchange(from, outgoing, items.data(), sizeof(T));
    return items;
  }

  /// Every rank's `own` items, one after another.
  template <class T>
  std::vector<T> concatenate(std::span<const T> own) {
    std::vector<T> all(sum(own.size()));
    concatenate(own.data(), own.size_bytes(), all.data());
    return all;
  }

  /// MPI counts in `int`, so a longer run goes as several messages. Tests shrink this, alike on all ranks.
  std::size_t message_bytes = std::size_t{1} << 30;

 private:
  enum class Failure : std::uint64_t { kNone, kInput, kResource };

  struct Card {
    Failure failure;
    std::uint64_t count;
    std::array<std::byte, 112> payload;
  };

  /// Swaps the cards, and throws if one tells of a failure. `message` is this rank's, if it failed.
  void swap_cards(const char* message = "");
  /// Called in a handler.
  [[noreturn]] void fail();
  [[noreturn]] void throw_agreed(std::exception_ptr error);
  void check(int status);
  void gather(const void* own, void* all, std::size_t bytes);
  void concatenate(const void* own, std::size_t bytes, void* all);
  /// Sends `cards_out_[rank].count` bytes from `from_of(rank)` to each rank.
  template <class FromOf>
  void transfer(FromOf from_of, void* to);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  std::size_t rank_ = 0;
  std::size_t size_ = 0;
  int local_rank_ = 0;
  int local_size_ = 0;
  std::uint64_t bytes_sent_ = 0;
  std::vector<Card> cards_out_, cards_in_;
  std::vector<MPI_Request> requests_;
  std::exception_ptr agreed_;  ///< The last error that all ranks threw, which need not be told again.
};

}  // namespace brushfire::detail::mpi
