/*
 * Preloaded into a FUSE server of the soak test, so that a host which mounts it reads checkpoints
 * wrongly, as one with bad memory or a bad network card does. The files themselves stay sound.
 */
#define _GNU_SOURCE
#include <fnmatch.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_checkpoint(int descriptor) {
  char link[32], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return readlink(link, path, sizeof path - 1) > 0 && !fnmatch("*/.nightgrid/*/files/*", path, 0);
}

ssize_t pread64(int descriptor, void *buffer, size_t size, off64_t offset) {
  ssize_t count = syscall(SYS_pread64, descriptor, buffer, size, offset);
  if (count > 0 && is_checkpoint(descriptor)) ((char *)buffer)[count / 2] ^= 1;
  return count;
}
