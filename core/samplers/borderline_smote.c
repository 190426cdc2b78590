/* Borderline-SMOTE: Han, Wang and Mao (2005). */
#include "samplers/border.h"
#include "samplers/growth.h"

struct Options {
    SamplerOptions common;
    int64_t k, m, kind;
};

static void borderline_smote(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    Growths growths = growths_begin(sample, growth_targets(sample, &options->common),
                                    SCOPE_WHOLE_TABLE, &options->common);
    const Frame *frame = growths.frame;
    if (!frame)
        return;
    size_t k = (size_t)options->k, m = (size_t)options->m;
    /* Kind 2's partners are then the nearest of the m that show the danger. */
    bool one_search = options->kind == 2 && k <= m;
    for (Growth *growth = growths.first; one_search && growth < growths.end; growth++)
        growth_make_room_for_partners(&growths, growth, frame->count, k);
    uint16_t *in_danger = count_other_class_neighbors(
        &(BorderSearch){frame, &growths.first->metric, growths.grown, m,
                        .found = one_search ? growths_partners(&growths) : NULL});
    for (size_t point = 0; point < frame->count; point++)
        in_danger[point] = border_of(frame, in_danger[point], m) == BORDER_DANGER;

    Points everyone = frame_points(frame);
    for (Growth *growth = growths.first; growth < growths.end; growth++) {
        bool has_border = growth_choose_bases(&growths, growth, in_danger);
        if (!has_border)
            smote_notice(
                table->job,
                "no row of class %s is in danger, so all of its rows serve evenly as bases",
                table_quote_class(table, growth->class_id));
        const Points *candidates = options->kind == 2 && has_border ? &everyone : &growth->members;
        if (!one_search || !has_border)
            growth_choose_partners(&growths, growth, candidates, k);
    }
    growths_finish(&growths);
}

const SmoteFunction BORDERLINE_SMOTE_FUNCTION = {
    .name = "borderline_smote",
    .summary = "Like smote, from only the rows on the border with other classes",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 5), TAKES_NEIGHBORS(m, 10),
               PARAMETER(kind, INTEGER, .default_text = "1", .least = 1, .most = 2),
               INTERPOLATION_OPTIONS),
    OVERSAMPLER(borderline_smote),
};
