// libspirv.h defines a constant, so only one C file of a program can include it.
#include <cstring>
#include <spirv-tools/libspirv.h>

extern "C" {
#include "spirv/assembly.h"
}

bool sp_disassemble(const SpBuf *binary, SpBuf *text)
{
    const auto *words = reinterpret_cast<const uint32_t *>(binary->data);
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text listing = nullptr;
    bool done = spvBinaryToText(context, words, binary->size / sizeof *words,
                                SPV_BINARY_TO_TEXT_OPTION_NO_HEADER |
                                    SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                                &listing, nullptr) == SPV_SUCCESS;
    if (done) {
        sp_buf_printf(text, "; SPIR-V %u.%u\n", words[1] >> 16 & 0xFF, words[1] >> 8 & 0xFF);
        sp_buf_add(text, listing->str, listing->length);
    }
    spvTextDestroy(listing);
    spvContextDestroy(context);
    return done;
}

bool sp_assemble(const char *text, SpBuf *binary)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_binary module = nullptr;
    bool done = spvTextToBinary(context, text, strlen(text), &module, nullptr) == SPV_SUCCESS;
    if (done)
        sp_buf_add(binary, module->code, module->wordCount * sizeof *module->code);
    spvBinaryDestroy(module);
    spvContextDestroy(context);
    return done;
}
