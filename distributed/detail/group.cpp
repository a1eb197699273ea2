#include <brushfire/distributed/detail/group.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>
#include <string>

namespace brushfire::detail::mpi {
namespace {

bool is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

}  // namespace

Group::Group(MPI_Comm communicator) {
  if (!is_running()) throw InputError("MPI is not running: call MPI_Init_thread first");
  int joins_groups = 0;
  if (communicator != MPI_COMM_NULL) check(MPI_Comm_test_inter(communicator, &joins_groups));
  if (communicator == MPI_COMM_NULL || joins_groups != 0)
    throw InputError("the communicator must be an intracommunicator that holds this process");
  check(MPI_Comm_dup(communicator, &communicator_));
  int rank = 0;
  int size = 0;
  check(MPI_Comm_rank(communicator_, &rank));
  check(MPI_Comm_size(communicator_, &size));
  rank_ = static_cast<std::size_t>(rank);
  size_ = static_cast<std::size_t>(size);
  MPI_Comm machine = MPI_COMM_NULL;
  check(MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine));
  check(MPI_Comm_rank(machine, &local_rank_));
  check(MPI_Comm_size(machine, &local_size_));
  check(MPI_Comm_free(&machine));
  cards_out_.resize(size_);
  cards_in_.resize(size_);
  requests_.reserve(4 * size_);
}

Group::~Group() {
  if (is_running()) MPI_Comm_free(&communicator_);
}

void Group::check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  // Only a caller's own error handler leads here. There is then no way to tell the others.
  throw_agreed(std::make_exception_ptr(ResourceError(std::string("MPI failed: ") + text.data())));
}

void Group::throw_agreed(std::exception_ptr error) {
  agreed_ = std::move(error);
  std::rethrow_exception(agreed_);
}

void Group::swap_cards(const char* message) {
  check(MPI_Alltoall(cards_out_.data(), sizeof(Card), MPI_BYTE, cards_in_.data(), sizeof(Card), MPI_BYTE,
                     communicator_));
  bytes_sent_ += (size_ - 1) * sizeof(Card);
  const auto has_failed = [](const Card& card) { return card.failure != Failure::kNone; };
  const auto first = std::find_if(cards_in_.begin(), cards_in_.end(), has_failed);
  if (first == cards_in_.end()) return;

  for (Card& card : cards_out_) card.failure = Failure::kNone;
  const auto culprit = static_cast<int>(first - cards_in_.begin());
  std::array<char, 4096> text{};
  std::strncpy(text.data(), message, text.size() - 1);
  check(MPI_Bcast(text.data(), text.size(), MPI_CHAR, culprit, communicator_));
  if (first->failure == Failure::kInput) throw_agreed(std::make_exception_ptr(InputError(text.data())));
  const bool everywhere = std::all_of(cards_in_.begin(), cards_in_.end(), has_failed);
  const std::string where = everywhere ? "" : "rank " + std::to_string(culprit) + ": ";
  throw_agreed(std::make_exception_ptr(ResourceError(where + text.data())));
}

void Group::meet() { swap_cards(); }

void Group::throw_together(std::exception_ptr error) {
  meet();
  throw_agreed(std::move(error));
}

void Group::fail() {
  if (std::current_exception() == agreed_) throw;
  const auto tell = [this](Failure failure, const char* message) {
    for (Card& card : cards_out_) card.failure = failure;
    swap_cards(message);
  };
  try {
    throw;
  } catch (const InputError& error) {
    tell(Failure::kInput, error.what());
  } catch (const std::bad_alloc&) {
    tell(Failure::kResource, "out of memory: use more ranks, or machines with more memory");
  } catch (const std::exception& error) {
    tell(Failure::kResource, error.what());
  } catch (...) {
    tell(Failure::kResource, "the call was abandoned");
  }
  throw;  // not reached: this rank's own card tells of a failure
}

void Group::gather(const void* own, void* all, std::size_t bytes) {
  if (bytes > sizeof(Card::payload)) return concatenate(own, bytes, all);
  for (Card& card : cards_out_) std::memcpy(card.payload.data(), own, bytes);
  swap_cards();
  for (std::size_t rank = 0; rank < size_; ++rank)
    std::memcpy(static_cast<std::byte*>(all) + rank * bytes, cards_in_[rank].payload.data(), bytes);
}

std::uint64_t Group::sum(std::uint64_t own) {
  const auto all = gather(own);
  return std::accumulate(all.begin(), all.end(), std::uint64_t{0});
}

std::uint64_t Group::max(std::uint64_t own) {
  const auto all = gather(own);
  return *std::max_element(all.begin(), all.end());
}

Starts Group::incoming(const Starts& outgoing) {
  for (std::size_t rank = 0; rank < size_; ++rank)
    cards_out_[rank].count = outgoing[rank + 1] - outgoing[rank];
  swap_cards();
  Starts starts(size_ + 1);
  for (std::size_t rank = 0; rank < size_; ++rank) starts[rank + 1] = starts[rank] + cards_in_[rank].count;
  return starts;
}

template <class FromOf>
void Group::transfer(FromOf from_of, void* to) {
  swap_cards();
  requests_.clear();
  const auto post = [&](auto call, auto* bytes, std::uint64_t count, std::size_t rank) {
    for (std::uint64_t done = 0; done < count; done += message_bytes) {
      check(call(bytes + done, static_cast<int>(std::min<std::uint64_t>(message_bytes, count - done)),
                 MPI_BYTE, static_cast<int>(rank), 0, communicator_, &requests_.emplace_back()));
    }
  };
  auto* place = static_cast<std::byte*>(to);
  for (std::size_t rank = 0; rank < size_; place += cards_in_[rank++].count)
    post(MPI_Irecv, place, cards_in_[rank].count, rank);
  // Each rank starts with its successor, so that not all send to the same one at once.
  for (std::size_t step = 1; step <= size_; ++step) {
    const std::size_t rank = (rank_ + step) % size_;
    post(MPI_Isend, from_of(rank), cards_out_[rank].count, rank);
    if (rank != rank_) bytes_sent_ += cards_out_[rank].count;
  }
  check(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
}

Starts Group::exchange(const void* from, const Starts& outgoing, void* to, std::size_t item_bytes) {
  Starts starts(size_ + 1);
  for (std::size_t rank = 0; rank < size_; ++rank)
    cards_out_[rank].count = (outgoing[rank + 1] - outgoing[rank]) * item_bytes;
  transfer(
      [&](std::size_t rank) { return static_cast<const std::byte*>(from) + outgoing[rank] * item_bytes; },
      to);
  for (std::size_t rank = 0; rank < size_; ++rank)
    starts[rank + 1] = starts[rank] + cards_in_[rank].count / item_bytes;
  return starts;
}

void Group::concatenate(const void* own, std::size_t bytes, void* all) {
  for (Card& card : cards_out_) card.count = bytes;
  transfer([own](std::size_t /*rank*/) { return static_cast<const std::byte*>(own); }, all);
}

}  // namespace brushfire::detail::mpi
