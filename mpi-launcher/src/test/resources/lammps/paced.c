/*
 * Preloaded into LAMMPS, so that a run of a second is interrupted at a known step on any machine.
 * LAMMPS looks for a request to halt by calling statvfs, and this counts the looks of rank 0.
 *
 * It hides requests until look number PACED_LOOKS, then makes the file PACED_MARK and waits for
 * one. If PACED_HANG is set, it hides the next request too, and makes the file only then, when the
 * checkpoint must have been committed. It then waits to be killed.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static void mark(void) { close(open(getenv("PACED_MARK"), O_CREAT | O_WRONLY, 0666)); }

int statvfs(const char *path, struct statvfs *result) {
  static int (*real)(const char *, struct statvfs *);
  static long looks, halted_at;
  if (!real) real = dlsym(RTLD_NEXT, "statvfs");
  const char *first = getenv("PACED_LOOKS"), *rank = getenv("OMPI_COMM_WORLD_RANK");
  if (!first || !strstr(path, ".nightgrid/") || (rank && atoi(rank) > 0)) return real(path, result);

  /* Writing the restart file and setting up again are two looks, and a third is in the run. */
  if (++looks < atol(first) || (halted_at && looks <= halted_at + 2)) return real("/proc", result);
  int hangs = getenv("PACED_HANG") != NULL;
  if (!hangs) mark();

  /* No request comes to a setup or a minimization, so the wait must end. */
  for (int tries = 0; tries < 200; tries++) {
    if (real(path, result) == 0 && result->f_bavail > 0) {
      if (hangs && halted_at) {
        mark();
        for (;;) pause();
      }
      halted_at = looks;
      return 0;
    }
    usleep(5000);
  }
  return real("/proc", result);
}
