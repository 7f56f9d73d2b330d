/* Runs of bytes in an open file, each after its size. False leaves the reason in errno. */
#ifndef SHADERPERM_JOBS_RECORD_H
#define SHADERPERM_JOBS_RECORD_H

#include "base/buf.h"
#include "os/os.h"

#define SP_RECORD_OVERHEAD sizeof(uint64_t)

bool sp_record_write(SpOsFile file, uint64_t offset, const SpBuf *bytes);
/* Replaces `bytes`. */
bool sp_record_read(SpOsFile file, uint64_t offset, SpBuf *bytes);

#endif
