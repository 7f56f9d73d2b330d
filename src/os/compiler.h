/* What the compiler and the assembler spell differently for each system. */
#ifndef SHADERPERM_OS_COMPILER_H
#define SHADERPERM_OS_COMPILER_H

/* For __asm__: the lines between the first two are constant data. */
#ifdef _WIN32
#define SP_OS_BEGIN_DATA ".section .rdata, \"dr\"\n"
#define SP_OS_END_DATA ".text\n"
#define SP_OS_LOCAL_DATA
#define SP_OS_PRINTF gnu_printf
#else
#define SP_OS_BEGIN_DATA ".pushsection .rodata\n"
#define SP_OS_END_DATA ".popsection\n"
#define SP_OS_LOCAL_DATA __attribute__((visibility("hidden")))
#define SP_OS_PRINTF printf
#endif

#endif
