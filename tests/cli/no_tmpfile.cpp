// Preloaded into the command, this makes its drafts need names, as they do on NFS.
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern "C" int access(const char* name, int type) noexcept {
  return strcmp(name, "/proc/self/fd") == 0 ? -1 : faccessat(AT_FDCWD, name, type, 0);
}

/// On request, a second Ctrl-C comes just as a draft is to be removed.
extern "C" int unlink(const char* name) noexcept {
  if (getenv("INTERRUPT_UNLINK") != nullptr) kill(getpid(), SIGINT);
  return unlinkat(AT_FDCWD, name, 0);
}
