#ifdef _WIN32
#define _CRT_RAND_S /* NOLINT(bugprone-reserved-identifier): asks stdlib.h for rand_s() */
#endif

#include "support/platform.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

int platform_core_count(void)
{
    return pthread_num_processors_np();
}

bool platform_start_thread(pthread_t *thread, void *(*body)(void *), void *argument)
{
    return pthread_create(thread, NULL, body, argument) == 0;
}

size_t platform_memory_size(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : SIZE_MAX;
}

void platform_prefer_huge_pages(void *memory, size_t size)
{
}

bool platform_random_bytes(void *bytes, size_t size)
{
    unsigned draw;
    for (size_t i = 0; i < size; i++) {
        if (rand_s(&draw) != 0)
            return false;
        ((unsigned char *)bytes)[i] = (unsigned char)draw;
    }
    return true;
}

void platform_pin_library(void)
{
    HMODULE library;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       (const char *)platform_pin_library, &library);
}

/* MinGW's runtime is not the one whose locale Python and Node set, so it stays in C's. */
PlatformLocale *platform_new_c_locale(void)
{
    static char any_address;
    return (PlatformLocale *)&any_address;
}

void platform_free_locale(PlatformLocale *locale)
{
}

PlatformLocale *platform_use_locale(PlatformLocale *locale)
{
    return locale;
}

double platform_parse_real(const char *text, PlatformLocale *locale)
{
    return __mingw_strtod(text, NULL); /* Microsoft's does not round correctly */
}

#else
#include <dlfcn.h>
#include <limits.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#include <xlocale.h>

/* Every Mac with AVX2 has FMA. The few with AVX-512 do without it. */
bool platform_mac_has(const char *feature)
{
    int has_avx2 = 0;
    sysctlbyname("hw.optional.avx2_0", &has_avx2, &(size_t){sizeof has_avx2}, NULL, 0);
    return has_avx2 && (strcmp(feature, "avx2") == 0 || strcmp(feature, "fma") == 0);
}
#endif

enum {
    THREAD_STACK_SIZE = 8 << 20, /* as on Linux; macOS would give a sixteenth of it */
    HUGE_PAGE = 2 << 20
};

int platform_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

/* The thread inherits a full signal mask, so the host's handlers run on its own thread alone. */
bool platform_start_thread(pthread_t *thread, void *(*body)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int error = pthread_create(thread, &attributes, body, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

/* SIZE_MAX where the file is absent or says "max". */
static size_t read_byte_limit(const char *path)
{
    char line[32] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    size_t limit = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    fclose(file);
    return limit ? limit : SIZE_MAX;
}

/* A group is bound by the limits of all those above it. A container sees only the topmost. */
static size_t least_limit_above(const char *root, const char *hierarchy, const char *group,
                                const char *file_name)
{
    size_t least = SIZE_MAX;
    for (int length = (int)strcspn(group, "\n"); length >= 0; length--) {
        if (!strchr("/\n", group[length]))
            continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/sys/fs/cgroup%s%.*s/%s", root, hierarchy, length, group,
                 file_name);
        size_t limit = read_byte_limit(path);
        least = limit < least ? limit : least;
    }
    return least;
}

size_t platform_control_group_limit(const char *root)
{
    char line[PATH_MAX / 2];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    if (!groups)
        return SIZE_MAX;
    size_t least = SIZE_MAX;
    /* A line is "0::GROUP" for version 2, and "NUMBER:CONTROLLER:GROUP" for version 1. */
    while (fgets(line, sizeof line, groups)) {
        const char *group = line + strcspn(line, "/");
        size_t limit = SIZE_MAX;
        if (strncmp(line, "0::", 3) == 0)
            limit = least_limit_above(root, "", group, "memory.max");
        else if (strstr(line, ":memory:"))
            limit = least_limit_above(root, "/memory", group, "memory.limit_in_bytes");
        least = limit < least ? limit : least;
    }
    fclose(groups);
    return least;
}

size_t platform_memory_size(void)
{
    size_t machine = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t group = platform_control_group_limit("");
    return group < machine ? group : machine;
}

void platform_prefer_huge_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= 2 * (size_t)HUGE_PAGE)
        madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

bool platform_random_bytes(void *bytes, size_t size)
{
    return getentropy(bytes, size) == 0;
}

void platform_pin_library(void)
{
    Dl_info library;
    if (dladdr((const void *)platform_pin_library, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

PlatformLocale *platform_new_c_locale(void)
{
    return (PlatformLocale *)newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

void platform_free_locale(PlatformLocale *locale)
{
    freelocale((locale_t)locale);
}

PlatformLocale *platform_use_locale(PlatformLocale *locale)
{
    return (PlatformLocale *)uselocale((locale_t)locale);
}

double platform_parse_real(const char *text, PlatformLocale *locale)
{
    return strtod_l(text, NULL, (locale_t)locale);
}
#endif
