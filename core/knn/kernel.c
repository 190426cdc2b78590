#include "knn/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"

/* Fastest first. */
static const Kernel *const KERNELS[] = {
#ifdef HAVE_AVX512_KERNEL
    &avx512_kernel,
#endif
#ifdef __x86_64__
    &avx2_kernel,
#endif
#ifdef __aarch64__
    &neon_kernel,
#endif
    &portable_kernel,
};

const Kernel *kernel_named(const char *name)
{
    for (size_t i = 0; i < SMOTE_COUNT_OF(KERNELS); i++)
        if ((!*name || strcmp(name, KERNELS[i]->name) == 0) && KERNELS[i]->runnable())
            return KERNELS[i];
    return NULL;
}

const Kernel *kernel_choose(SmoteJob *job)
{
    const char *name = getenv("SMOTE_KERNEL");
    name = name ? name : "";
    const Kernel *kernel = kernel_named(name);
    if (kernel)
        return kernel;

    SmoteText choices = smote_text(job);
    for (size_t i = 0; i < SMOTE_COUNT_OF(KERNELS); i++)
        if (KERNELS[i]->runnable())
            smote_append_format(&choices, "%s%s", choices.size ? ", " : "", KERNELS[i]->name);
    smote_fail(job, SMOTE_BAD_ARGUMENT,
               "SMOTE_KERNEL is %s, which is not a kernel that this CPU can run" SMOTE_REMEDY
               "Unset that environment variable, or set it to one of: %s.",
               smote_quote(job, name, strlen(name)), choices.bytes);
}
