#include "call/plan.h"

SmoteResult *smote_run(SmoteJob *job, const SmoteArguments *arguments, SmoteForm form)
{
    const SmoteFunction *function = arguments->function;
    const Options *options = smote_check_arguments(job, arguments);
    if (function->shape != SMOTE_SAMPLER)
        return function->run(job, options);
    return plan_return_rows(&(SamplerCall){job, function, options, form == SMOTE_FORM_FIELDS},
                            form);
}

SmoteSource *smote_describe(SmoteJob *job, const SmoteArguments *arguments)
{
    return plan_describe_source(
        &(SamplerCall){job, arguments->function, .options = smote_check_arguments(job, arguments)});
}
