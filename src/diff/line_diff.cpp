// dtl is all headers, so unlike libgit2 it adds nothing to the start of every command.
#include <dtl/dtl.hpp>

extern "C" {
#include "diff/line_diff.h"
}

void sp_diff_lines(SpDiffSide *before, SpDiffSide *after)
{
    using Lines = std::vector<uint64_t>;
    dtl::Diff<uint64_t> diff(Lines(before->hashes, before->hashes + before->count),
                             Lines(after->hashes, after->hashes + after->count));
    diff.compose();
    size_t old_line = 0, new_line = 0;
    for (const auto &step : diff.getSes().getSequence()) {
        const dtl::edit_t kind = step.second.type;
        if (kind != dtl::SES_ADD)
            before->is_kept[old_line++] = kind == dtl::SES_COMMON;
        if (kind != dtl::SES_DELETE)
            after->is_kept[new_line++] = kind == dtl::SES_COMMON;
    }
}
