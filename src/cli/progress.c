#include "cli/progress.h"

#include "base/file.h"
#include "cli/print.h"

enum { BAR_WIDTH = 24, USUAL_COLUMNS = 80 };
static const double seconds_between_frames = 0.05;
static const char erase_line[] = "\r\033[K";

/* There is one terminal, whoever prints on it. */
static struct {
    bool is_shown;
    double next_frame;
} bar;

double sp_seconds_now(void)
{
    return (double)sp_os_steady_now() / SP_OS_SECOND;
}

static size_t count_columns(void)
{
    return sp_os_terminal_columns(SP_OS_STDERR) ?: USUAL_COLUMNS;
}

void sp_progress_draw(const char *shader, size_t done, size_t known)
{
    double now = sp_seconds_now();
    if (now < bar.next_frame)
        return;
    bar.next_frame = now + seconds_between_frames;
    if (!sp_is_terminal(SP_OS_STDERR))
        return;
    SpBuf line = {0};
    sp_buf_printf(&line, "%s[", erase_line);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        sp_buf_putc(&line, (i + 1) * known <= done * BAR_WIDTH ? '#' : '.');
    sp_buf_puts(&line, "] ");
    sp_buf_count(&line, done);
    sp_buf_putc(&line, '/');
    sp_buf_count(&line, known);
    sp_buf_putc(&line, ' ');
    sp_add_printable(&line, shader);
    /* A line that wraps cannot be erased. */
    sp_buf_truncate(&line, sizeof erase_line - 1 + count_columns() - 1);
    bar.is_shown = sp_os_write(SP_OS_STDERR, line.data, line.size);
    sp_buf_free(&line);
}

void sp_progress_clear(void)
{
    if (bar.is_shown)
        sp_os_write(SP_OS_STDERR, erase_line, sizeof erase_line - 1);
    bar.is_shown = false;
}

void sp_progress_wait(const char *folder)
{
    SpBuf line = {0};
    sp_buf_puts(&line, "waiting for another build into ");
    sp_add_printable(&line, folder);
    sp_buf_putc(&line, '\n');
    sp_os_write(SP_OS_STDERR, line.data, line.size);
    sp_buf_free(&line);
}
