/* Finding, reading and lexing files, once for all the shaders of a manifest. */
#ifndef SHADERPERM_PP_SOURCES_H
#define SHADERPERM_PP_SOURCES_H

#include "base/text.h"
#include "pp/family.h"
#include "pp/letter_case.h"

typedef enum {
    SP_LINE_TEXT, /* a run of lines without a directive */
    SP_LINE_IF,
    SP_LINE_IFDEF,
    SP_LINE_IFNDEF,
    SP_LINE_ELIF,
    SP_LINE_ELIFDEF,
    SP_LINE_ELIFNDEF,
    SP_LINE_ELSE,
    SP_LINE_ENDIF,
    SP_LINE_DEFINE,
    SP_LINE_UNDEF,
    SP_LINE_INCLUDE,
    SP_LINE_LINE,
    SP_LINE_ERROR,
    SP_LINE_WARNING,
    SP_LINE_PRAGMA,
    SP_LINE_IGNORED,
    SP_LINE_UNKNOWN,
} SpLineKind;

typedef struct {
    SpLineKind kind;
    const SpToken *head;   /* a directive's name, or the first token of text */
    const SpToken *tokens; /* what follows a directive's name, or all of the text */
    uint32_t count;
    uint32_t next_branch; /* of #if, #elif and #else: the index of the line that ends the branch */
} SpLine;

typedef struct {
    const char *path, *folder;
    SpHash identity;   /* device and inode */
    const char *error; /* why it could not be read, or NULL */
    SpTokens tokens;
    SP_VEC(SpLine) lines;
    SpDiags problems; /* faults of every permutation that includes the file */
} SpFile;

typedef struct {
    const SpFile *file; /* NULL if there is none */
    bool wrong_case;    /* it matched only by ignoring letter case */
    const char *rival;  /* another file that ignoring letter case would find first, or NULL */
} SpFound;

#define SP_RIVAL_WARNING "'%s' is %s here, but %s where letter case is ignored, as on Windows"

struct SpSources {
    const SpManifest *manifest;
    SpAtoms atoms;
    SP_VEC(SpFile *) files;
    SpStrings probed;
    SpMap by_path;           /* and pass: 1 + an index into files */
    SpMap first_by_path;     /* likewise, whatever the pass */
    SP_VEC(SpFound) answers; /* of sp_sources_find */
    SpMap by_search;         /* 1 + an index into answers */
    SpFolderListings listings;
    SpMap mentioned; /* the atoms that a directive of some file defines or tests */
    bool all_read;   /* every shader's files have been read */
};

/* The file that `name` means, from the folder `beside` (NULL for <name>). Sources written on
 * Windows get letter case wrong, so that is tried last. */
SpFound sp_sources_find(SpSources *sources, const char *beside, const char *name);
/* The file of that path that was read first, or NULL. */
const SpFile *sp_sources_file(const SpSources *sources, const char *path);
/* One program of a file that was found, as a file of its own; NULL if it has no such pass. */
const SpFile *sp_sources_pass(SpSources *sources, const SpFile *whole, const char *pass);
/* The shader's "prelude", as a file beside the manifest. */
const SpFile *sp_sources_prelude(SpSources *sources, const SpShader *shader);
/* Where sp_sources_find looked, in words that live in the arena. */
const char *sp_sources_explain_miss(const SpSources *sources, const char *beside, const char *name,
                                    SpArena *arena);

/* Fills file->tokens with one pass of a .shader. False if it has no such pass. */
bool sp_shaderlab_lex(SpAtoms *atoms, SpFile *file, const char *text, const char *pass);
/* Splits file->tokens into file->lines, and pairs each #if with its #endif. */
void sp_file_outline(SpSources *sources, SpFile *file);
/* Offers the name of each directive. */
void sp_suggest_directive(SpSuggestion *suggestion);

#endif
