/*
 * Every rank exchanges a number with every other, so that each pair connects. Rank 0 writes the
 * sum to "sum", and then all wait until the file named by the argument exists.
 */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank, size, sum = 0;
  char host[256];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int shift = 0; shift < size; shift++) {
    int heard;
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + shift) % size, 0, &heard, 1, MPI_INT,
                 (rank + size - shift) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sum += heard;
  }
  if (rank == 0) {
    FILE *file = fopen("sum", "w");
    fprintf(file, "%d\n", sum);
    fclose(file);
  }
  gethostname(host, sizeof host);
  printf("rank %d is connected on %s\n", rank, host);
  fflush(stdout);
  while (argc > 1 && access(argv[1], F_OK) != 0) {
    usleep(50000);
  }
  MPI_Finalize();
  return 0;
}
