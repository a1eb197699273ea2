#pragma once

#include <brushfire/distributed/detail/part.hpp>
#include <brushfire/distributed/search.hpp>
#include <brushfire/frontier/error.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <string>

// These tests run under mpirun. A failed expectation must not keep a rank from the next collective call, so
// they use EXPECT and never ASSERT.
namespace brushfire::test {

using detail::mpi::Group;
using distributed::GlobalVertex;

struct Team {
  MPI_Comm communicator;
  Group& group;
};

/// Runs `body` on teams of all sizes: each size beside a team of the other ranks.
inline void for_each_team(const std::function<void(const Team&)>& body) {
  const Group world(MPI_COMM_WORLD);
  for (std::size_t size = world.size(); 2 * size >= world.size(); --size) {
    MPI_Comm communicator = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world.rank() < size ? 0 : 1, 0, &communicator);
    Group group(communicator);
    SCOPED_TRACE("rank " + std::to_string(group.rank()) + " of " + std::to_string(group.size()));
    body({communicator, group});
    MPI_Comm_free(&communicator);
  }
}

/// The distances of the whole graph.
inline Distances all_distances(Group& group, const distributed::Paths& paths) {
  const auto join = [&]<class T>(const Array<T>& owned) {
    return Distances(Array<T>::copy_of(group.concatenate<T>(owned.span())));
  };
  return std::visit(join, paths.distances());
}

/// Vertices of the whole graph, as a single process numbers them.
inline std::vector<Vertex> all_vertices(Group& group, std::span<const GlobalVertex> owned) {
  const std::vector<GlobalVertex> all = group.concatenate(owned);
  return {all.begin(), all.end()};
}

/// The message of the `Error` that `call` throws.
template <class Error>
std::string error_of(const std::function<void()>& call) try {
  call();
  return "nothing was thrown";
} catch (const Error& error) {
  return error.what();
}

}  // namespace brushfire::test
