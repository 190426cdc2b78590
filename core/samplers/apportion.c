#include "samplers/apportion.h"

#include "support/memory.h"
#include "support/random.h"
#include "support/sort.h"

uint32_t *apportion(SmoteJob *job, size_t rows, const uint32_t *weights, size_t count,
                    uint64_t stream)
{
    uint32_t *quotas = SMOTE_NEW(job, uint32_t, count);
    SmoteMark mark = smote_mark(job);
    uint32_t *claimants = SMOTE_NEW(job, uint32_t, count);
    uint64_t *shortfalls = SMOTE_NEW(job, uint64_t, count);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        claimants[i] = (uint32_t)i;
        total += weights ? weights[i] : 1;
    }
    random_shuffle(job, stream, claimants, count, count);

    size_t left = rows;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        uint32_t claimant = claimants[i];
        uint64_t share = (uint64_t)rows * (weights ? weights[claimant] : 1);
        quotas[claimant] = (uint32_t)(share / total);
        shortfalls[i] = total - share % total;
        left -= quotas[claimant];
    }
    sort_by_key(job, shortfalls, claimants, count);
    for (size_t i = 0; i < left; i++)
        quotas[claimants[i]]++;
    smote_release(job, mark);
    return quotas;
}
