// Preloaded into the command, this makes its drafts need names, as they do on NFS.
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

extern "C" int access(const char* name, int type) noexcept {
  return strcmp(name, "/proc/self/fd") == 0 ? -1 : faccessat(AT_FDCWD, name, type, 0);
}
