/* Drivers crash, hang and start threads, so they are loaded in a child that ends after one draw. */
#include "render/gpu.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static SpDrawn *map_results(const SpDraw *draw)
{
    /* Room for the widest format in each slot. Only the pages that are written cost memory. */
    size_t plane = (size_t)draw->size * draw->size * 4 * sizeof(SpChannel);
    size_t size = sizeof(SpDrawn) + draw->round_count * (SP_MAX_SLOTS + 2) * plane;
    SpDrawn *drawn =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (drawn == MAP_FAILED)
        return NULL;
    drawn->mapped_size = size;
    for (unsigned round = 0; round < draw->round_count; round++) {
        uint8_t *planes = (uint8_t *)(drawn + 1) + round * (SP_MAX_SLOTS + 2) * plane;
        SpPixels *pixels = &drawn->rounds[round];
        pixels->depth = (float *)planes;
        pixels->stencil = planes + plane;
        for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
            pixels->colours[slot] = planes + (2 + slot) * plane;
    }
    return drawn;
}

void sp_drawn_free(SpDrawn *drawn)
{
    munmap(drawn, drawn->mapped_size);
}

static void run_child(const SpDraw *draw, const SpRenderOptions *options, SpDrawn *drawn)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_RDWR);
    dup2(nowhere, STDOUT_FILENO);
    if (!getenv("SHADERPERM_WORKER_STDERR"))
        dup2(nowhere, STDERR_FILENO);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    struct itimerval timer = {.it_value.tv_sec = (time_t)options->seconds};
    timer.it_value.tv_usec =
        (suseconds_t)((options->seconds - (double)timer.it_value.tv_sec) * 1e6);
    setitimer(ITIMER_REAL, &timer, NULL);

    SpGpu gpu = {.drawn = drawn, .arena = sp_arena_new()};
    sp_gpu_open(&gpu, options, draw->vulkan_version);
    for (unsigned round = 0; round < draw->round_count; round++)
        sp_gpu_draw(&gpu, draw, round, &drawn->rounds[round]);
    drawn->is_complete = true;
    _exit(0);
}

static void report_failure(const SpDrawn *drawn, int status, const SpShader *shader, double seconds,
                           SpDiags *diags)
{
    if (*drawn->failure)
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot draw '%s': %s", shader->name,
                drawn->failure);
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        sp_diag(diags, SP_SHADER_ERROR, shader->place,
                "drawing '%s' took more than %g s; look for a loop that these values keep from "
                "ending, or raise --time-limit",
                shader->name, seconds);
    else
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE,
                "the Vulkan driver stopped while it drew '%s' (%s); --validate may say why",
                shader->name, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
}

SpDrawn *sp_draw(const SpDraw *draw, const SpShader *shader, const SpRenderOptions *options,
                 SpDiags *diags)
{
    SpDrawn *drawn = map_results(draw);
    pid_t child = drawn ? fork() : -1;
    if (child == 0)
        run_child(draw, options, drawn);
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (child < 0)
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot start a process to draw in: %s",
                strerror(errno));
    else if (drawn->is_complete)
        return drawn;
    else
        report_failure(drawn, status, shader, options->seconds, diags);
    if (drawn)
        sp_drawn_free(drawn);
    return NULL;
}
