/* What a channel of a render target keeps of a value. */
#ifndef SHADERPERM_PROVE_STORAGE_H
#define SHADERPERM_PROVE_STORAGE_H

#include "manifest/layout.h"
#include "prove/terms.h"

/* Which way a device goes where it has a choice: near a half, or with an integer that does not fit.
 * A proof must hold for both extremes. */
typedef enum { LEANS_DOWN, LEANS_NEITHER, LEANS_UP } Leaning;

typedef struct {
    SpFormatKind kind;
    uint8_t bits;
    Leaning leaning;
} Encoding;

Encoding sp_channel_encoding(const SpFormat *format, unsigned channel, Leaning leaning);
/* What a shader reads back. NaN if that is not known. Not for the integer formats. */
double sp_stored_float(Encoding encoding, double value);
/* The same for a term, which is an integer for those formats and else a float. */
Term sp_term_stored(Terms *terms, Encoding encoding, Term value);
/* For OP_STORED, whose second argument is an encoding. */
double sp_compute_stored(double value, uint64_t encoding);

#endif
