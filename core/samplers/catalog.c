#include "samplers/catalog.h"

#include "samplers/sampler.h"

/* Each is defined, as NAME_FUNCTION, in the file that implements it. */
#define EACH_SAMPLER(ROW) \
    ROW(SMOTE) \
    ROW(ADASYN) \
    ROW(BORDERLINE_SMOTE) \
    ROW(RANDOM_OVERSAMPLE) \
    ROW(RANDOM_UNDERSAMPLE) \
    ROW(NEAR_MISS) \
    ROW(TOMEK_LINKS) \
    ROW(EDITED_NN) \
    ROW(SMOTE_TOMEK) \
    ROW(SMOTE_ENN) \
    ROW(STRATIFIED_SPLIT) \
    ROW(SYNTHESIZE) \
    ROW(SVM_SMOTE) \
    ROW(KMEANS_SMOTE) \
    ROW(GAUSSIAN_SMOTE) \
    ROW(SMOTER) \
    ROW(CLUSTER_CENTROIDS) \
    ROW(INSTANCE_HARDNESS) \
    ROW(REPEATED_ENN) \
    ROW(ALL_KNN) \
    ROW(NEIGHBORHOOD_CLEANING) \
    ROW(CONDENSED_NN) \
    ROW(ONE_SIDED_SELECTION)

EACH_SAMPLER(DECLARE_FUNCTION)

const SmoteFunction *const SMOTE_SAMPLERS[] = {EACH_SAMPLER(LIST_FUNCTION) NULL};

const SmoteField SAMPLER_FIELDS[] = {
    {"label", SMOTE_GIVES_CELL},
    {"data", SMOTE_GIVES_JSON},
    {"synthetic", SMOTE_GIVES_BOOLEAN},
    {"base", SMOTE_GIVES_CELL},
    {"neighbor", SMOTE_GIVES_CELL},
    {"gap", SMOTE_GIVES_REAL},
    {0},
};

const SmoteFunction *find_sampler(SmoteJob *job, const char *name)
{
    SmoteText known = smote_text(job);
    for (const SmoteFunction *const *sampler = SMOTE_SAMPLERS; *sampler; sampler++) {
        if (smote_same_word(name, strlen(name), (*sampler)->name))
            return *sampler;
        smote_append_format(&known, "%s%s", known.size ? ", " : "", (*sampler)->name);
    }
    smote_fail(job, SMOTE_BAD_ARGUMENT, "unknown method %s" SMOTE_REMEDY "The methods are %s.",
               smote_quote(job, name, strlen(name)), known.bytes);
}
