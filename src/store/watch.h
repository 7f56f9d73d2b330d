/* Waiting for files to change. */
#ifndef SHADERPERM_STORE_WATCH_H
#define SHADERPERM_STORE_WATCH_H

typedef struct SpWatch SpWatch;

/* A round of work starts here, and again as each wait ends. */
SpWatch *sp_watch_new(void);
void sp_watch_free(SpWatch *watch);
/* Names a file that this round depended on, which need not exist. Copies the path. */
void sp_watch_add(SpWatch *watch, const char *path);
/* Returns once one of them has changed since the round began, and all have come to rest. Forgets
 * them. */
void sp_watch_wait(SpWatch *watch);

#endif
