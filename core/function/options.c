#include "function/options.h"

const SmoteParameter OPTION_SOURCE = PARAMETER(source, TEXT, .required = true);
const SmoteParameter OPTION_LABEL_COLUMN = PARAMETER(label_column, TEXT, .required = true);

const SmoteParameter OPTION_K3 = NEIGHBOR_COUNT(k, 3);
const SmoteParameter OPTION_K5 = NEIGHBOR_COUNT(k, 5);
const SmoteParameter OPTION_M = NEIGHBOR_COUNT(m, 10);
const SmoteParameter OPTION_CLASSES =
    PARAMETER(classes, CHOICE, .default_text = "not minority", CHOICES("not minority", "all"));

const SmoteParameter OPTION_RATIO =
    PARAMETER(ratio, REAL, .default_text = "1", .least_excluded = true, .most = 1);
const SmoteParameter OPTION_SEED = PARAMETER(seed, SEED, .default_text = "0");
const SmoteParameter OPTION_EMIT =
    PARAMETER(emit, CHOICE, .default_text = "all", CHOICES("all", "synthetic", "removed"));
const SmoteParameter OPTION_COUNTS = PARAMETER(counts, TEXT);
const SmoteParameter OPTION_SCALE =
    PARAMETER(scale, CHOICE, .default_text = "standard", CHOICES("standard", "none"));
const SmoteParameter OPTION_ROLES = PARAMETER(roles, TEXT);
const SmoteParameter OPTION_FILTER = PARAMETER(filter, TEXT);
