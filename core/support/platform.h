/* All that differs between Linux, macOS and Windows. Nothing here fails a job. */
#ifndef SMOTE_PLATFORM_H
#define SMOTE_PLATFORM_H

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
#define PLATFORM_EXPORT __declspec(dllexport)
#define PLATFORM_PRINTF gnu_printf
/* Windows' own longjmp() unwinds each frame, which is slow and fails in some of MinGW's. */
typedef void *PlatformJump[5];
#define PLATFORM_SET_JUMP(jump) __builtin_setjmp(jump)
#define PLATFORM_JUMP(jump) __builtin_longjmp(jump, 1)
#else
#define PLATFORM_EXPORT __attribute__((visibility("default")))
#define PLATFORM_PRINTF printf
/* The forms that leave the signal mask alone, and so make no system call. */
typedef jmp_buf PlatformJump;
#define PLATFORM_SET_JUMP(jump) _setjmp(jump)
#define PLATFORM_JUMP(jump) _longjmp(jump, 1)
#endif

/* For x86's "avx2", "fma" and the parts of AVX-512. zig has no library for the builtin on macOS. */
#ifdef __APPLE__
bool platform_mac_has(const char *feature);
#define PLATFORM_CPU_HAS(feature) platform_mac_has(feature)
#else
#define PLATFORM_CPU_HAS(feature) __builtin_cpu_supports(feature)
#endif

/* The cores that this process may run on. */
int platform_core_count(void);
/* Returns whether it started. The thread receives no signals. */
bool platform_start_thread(pthread_t *thread, void *(*body)(void *), void *argument);

/* In bytes: the machine's memory, or the limit of the process's control group if that is less. */
size_t platform_memory_size(void);
/* That limit alone, or SIZE_MAX. `root` is the directory that holds Linux's proc and sys. */
size_t platform_control_group_limit(const char *root);
void platform_prefer_huge_pages(void *memory, size_t size);

/* Returns whether the operating system filled the bytes. */
bool platform_random_bytes(void *bytes, size_t size);

/* Keeps this library in memory until the process ends. */
void platform_pin_library(void);

/* The application's locale may write 0.5 as 0,5, so numbers are read and written in C's. */
typedef struct PlatformLocale PlatformLocale;
/* NULL when out of memory. */
PlatformLocale *platform_new_c_locale(void);
void platform_free_locale(PlatformLocale *locale);
/* Sets the calling thread's locale, and returns the one that it had. */
PlatformLocale *platform_use_locale(PlatformLocale *locale);
double platform_parse_real(const char *text, PlatformLocale *locale);

#endif
