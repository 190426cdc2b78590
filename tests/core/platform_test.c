/* The memory limit of a control group, read from a made-up /proc and /sys. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>
#include <ftw.h>

#include "support/platform.h"

static char root[32];

static int make_root(void **state)
{
    snprintf(root, sizeof root, "/tmp/smote-platform-XXXXXX");
    return !mkdtemp(root);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

static int remove_root(void **state)
{
    return nftw(root, remove_entry, 8, FTW_DEPTH);
}

static void write_file(const char *name, const char *content)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(content, file) >= 0 && fclose(file) == 0);
}

static void there_may_be_no_limit(void **state)
{
    assert_int_equal(platform_control_group_limit(root), SIZE_MAX);
    write_file("proc/self/cgroup", "0::/\n");
    write_file("sys/fs/cgroup/memory.max", "max\n");
    assert_int_equal(platform_control_group_limit(root), SIZE_MAX);
}

static void systemd_limits_a_service_or_the_slice_above_it(void **state)
{
    write_file("proc/self/cgroup", "0::/system.slice/postgresql.service\n");
    write_file("sys/fs/cgroup/system.slice/postgresql.service/memory.max", "3000\n");
    write_file("sys/fs/cgroup/system.slice/other.service/memory.max", "1000\n");
    assert_int_equal(platform_control_group_limit(root), 3000);
    write_file("sys/fs/cgroup/system.slice/memory.max", "2000\n");
    assert_int_equal(platform_control_group_limit(root), 2000);
}

static void version_1_is_seen_from_outside_a_container_and_inside(void **state)
{
    write_file("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/f00\n0::/\n");
    write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
    assert_int_equal(platform_control_group_limit(root), 5000);
    write_file("sys/fs/cgroup/memory/docker/f00/memory.limit_in_bytes", "4000\n");
    assert_int_equal(platform_control_group_limit(root), 4000);
}

int main(void)
{
#define IN_NEW_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)
    const struct CMUnitTest tests[] = {
        IN_NEW_ROOT(there_may_be_no_limit),
        IN_NEW_ROOT(systemd_limits_a_service_or_the_slice_above_it),
        IN_NEW_ROOT(version_1_is_seen_from_outside_a_container_and_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
