/* All that has no portable POSIX call. */
#include "os/posix.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

const char *sp_os_own_program(void)
{
    return "/proc/self/exe";
}

SpOsFile sp_os_memory_file(void)
{
    return memfd_create("shaderperm", MFD_CLOEXEC);
}

size_t sp_os_usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : SIZE_MAX;
}

void (*sp_os_vulkan_function(const char *name))(void)
{
    void *library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    return library ? (void (*)(void))dlsym(library, name) : NULL;
}

void sp_posix_signal_at_parents_end(int number)
{
    prctl(PR_SET_PDEATHSIG, number);
}

uint64_t sp_posix_mapped_size(void)
{
    char pages[32] = {0};
    SpOsFile sizes = sp_os_open("/proc/self/statm", SP_OS_READ);
    sp_os_read(sizes, pages, sizeof pages - 1);
    sp_os_close(sizes);
    return strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

SpOsFile sp_posix_reopen(SpOsFile end, int flags)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", end);
    return open(path, flags);
}
