/* flatten IN OUT: our own inlining and promotion alone, with no optimiser after them to hide a
 * malformed result. The status is 3 for a module that they leave to the library. */
#include "spirv/flatten.h"
#include "base/file.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    SpBuf binary = {0};
    SpModule *module = NULL;
    if (argc == 3 && sp_read_file(argv[1], 1 << 30, &binary))
        module = sp_module_read(&binary);
    int status = !module ? 2 : sp_inline_calls(module) ? 0 : 3;
    if (!status) {
        sp_promote_variables(module);
        sp_module_write(module, &binary);
        FILE *file = fopen(argv[2], "wb");
        if (!file || (fwrite(binary.data, binary.size, 1, file) != 1) + (fclose(file) != 0))
            status = 2;
    }
    sp_module_free(module);
    sp_buf_free(&binary);
    return status;
}
