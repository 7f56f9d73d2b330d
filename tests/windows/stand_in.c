/* Programs that the Windows tests need beside shaderperm, in one.
 *
 *     stand_in ... -Fo OUTPUT    logs its arguments into calls.txt, and copies module.bin to
 * OUTPUT; with the argument --hang it never ends stand_in --hold FILE MS    holds a file open
 * without sharing its name, as a scanner does */
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

static int hold(const wchar_t *path, DWORD milliseconds)
{
    HANDLE file = CreateFileW(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    puts("held");
    fflush(stdout);
    Sleep(milliseconds);
    return file == INVALID_HANDLE_VALUE;
}

int wmain(int argc, wchar_t **argv);
int wmain(int argc, wchar_t **argv)
{
    if (argc == 4 && !wcscmp(argv[1], L"--hold"))
        return hold(argv[2], wcstoul(argv[3], NULL, 10));
    FILE *log = fopen("calls.txt", "ab");
    if (!log)
        return 1;
    for (int i = 1; i < argc; i++)
        fwrite(argv[i], sizeof(wchar_t), wcslen(argv[i]) + 1, log);
    fclose(log);
    if (!wcscmp(argv[1], L"--hang"))
        Sleep(INFINITE);
    return !CopyFileW(L"module.bin", argv[argc - 1], FALSE);
}
