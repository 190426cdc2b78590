#include "call/plan.h"
#include "samplers/sampler.h"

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
    const SamplerOptions *options = sampler_options(smote_check_arguments(job, arguments));
    return intake_source(intake_open(job, options->source, &options->read));
}
