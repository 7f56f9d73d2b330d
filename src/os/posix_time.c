#include "os/os.h"

#include <time.h>

static SpOsTime read_clock(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return now.tv_sec * SP_OS_SECOND + now.tv_nsec;
}

SpOsTime sp_os_now(void)
{
    return read_clock(CLOCK_REALTIME);
}

SpOsTime sp_os_steady_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void sp_os_sleep(SpOsTime duration)
{
    nanosleep(&(struct timespec){duration / SP_OS_SECOND, duration % SP_OS_SECOND}, NULL);
}
