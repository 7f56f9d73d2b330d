/* Paths as a file system that ignores letter case would read them. */
#ifndef SHADERPERM_PP_LETTER_CASE_H
#define SHADERPERM_PP_LETTER_CASE_H

#include "base/map.h"
#include "base/vec.h"

/* The folders that have been listed, each once. A zeroed one is empty. */
typedef struct {
    SpArena *arena;
    SpStrings names;
    SpMap by_small_name; /* of a folder and a name in small letters: 1 + an index into `names` */
    SpMap listed;        /* a set of folders */
} SpFolderListings;

/* The path with each part spelt as on disk; NULL if one has no match, or several. The result is
 * `path` itself, or lives as long as the listings. */
const char *sp_match_case(SpFolderListings *listings, const char *path);
void sp_folder_listings_free(SpFolderListings *listings);

#endif
