#include "jobs/memo.h"

#include "jobs/record.h"

void sp_memo_put(SpMemo *memo, SpHash key, const SpBuf *result)
{
    if (!memo->file)
        memo->file = tmpfile();
    if (!memo->file || !sp_record_write(fileno(memo->file), memo->size, result))
        return;
    sp_map_put(&memo->offsets, key, (uint64_t)memo->size + 1);
    memo->size += (off_t)(SP_RECORD_OVERHEAD + result->size);
}

bool sp_memo_get(const SpMemo *memo, SpHash key, SpBuf *result)
{
    uint64_t found = sp_map_get(&memo->offsets, key);
    return found && sp_record_read(fileno(memo->file), (off_t)found - 1, result);
}

void sp_memo_free(SpMemo *memo)
{
    if (memo->file)
        fclose(memo->file);
    sp_map_free(&memo->offsets);
    *memo = (SpMemo){0};
}
