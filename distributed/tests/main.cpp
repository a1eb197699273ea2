#include <gtest/gtest.h>
#include <mpi.h>

int main(int argc, char** argv) {
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  constexpr int kSkipped = 77;
  return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? kSkipped : status;
}
