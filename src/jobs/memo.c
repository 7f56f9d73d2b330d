#include "jobs/memo.h"

#include "jobs/record.h"

void sp_memo_put(SpMemo *memo, SpHash key, const SpBuf *result)
{
    if (!memo->has_file)
        memo->file = sp_os_temporary_file();
    memo->has_file = memo->file != SP_OS_NO_FILE;
    if (!memo->has_file || !sp_record_write(memo->file, memo->size, result))
        return;
    sp_map_put(&memo->offsets, key, memo->size + 1);
    memo->size += SP_RECORD_OVERHEAD + result->size;
}

bool sp_memo_get(const SpMemo *memo, SpHash key, SpBuf *result)
{
    uint64_t found = sp_map_get(&memo->offsets, key);
    return found && sp_record_read(memo->file, found - 1, result);
}

void sp_memo_free(SpMemo *memo)
{
    if (memo->has_file)
        sp_os_close(memo->file);
    sp_map_free(&memo->offsets);
    *memo = (SpMemo){0};
}
