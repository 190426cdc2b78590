#include "reports/methods.h"

#include "function/json_options.h"
#include "samplers/apply.h"
#include "samplers/catalog.h"

#define EXAMPLE "[\"none\", \"smote\", {\"method\": \"adasyn\", \"k\": 3}]"

static const char *const KIND_NAMES[METHOD_SAMPLER] = {"none", "class_weight", "threshold"};

static bool is_word(const char *text, const char *word)
{
    return smote_same_word(text, strlen(text), word);
}

static _Noreturn void refuse(SmoteJob *job, const char *cause)
{
    smote_fail(job, SMOTE_BAD_ARGUMENT, "%s" SMOTE_REMEDY "Write it like '%s'.", cause, EXAMPLE);
}

/* These would change the table, or which rows are shown, rather than how it is resampled. */
static void refuse_shared_option(SmoteJob *job, const char *name)
{
    static const char *const SHARED[] = {"source", "label_column", "roles", "filter", "emit"};
    for (size_t i = 0; i < SMOTE_COUNT_OF(SHARED); i++)
        if (is_word(name, SHARED[i]))
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "an entry of methods cannot set %s" SMOTE_REMEDY
                       "All methods work on the same rows. Give roles and filter to the call "
                       "itself.",
                       SHARED[i]);
}

static void inherit(SmoteArguments *arguments, const char *name, SmoteValue value)
{
    for (size_t i = 0; arguments->function->parameters[i]; i++)
        if (is_word(arguments->function->parameters[i]->name, name) &&
            arguments->values[i].type == SMOTE_NULL)
            arguments->values[i] = value;
}

/* `given` holds its options, and perhaps `name` itself, which is passed over. */
static Method make_method(SmoteJob *job, const Comparison *call, int64_t seed,
                          const JsonMember *name, JsonMembers given)
{
    const char *sampler = argument_text(job, name->value);
    for (MethodKind kind = METHOD_NONE; kind < METHOD_SAMPLER; kind++) {
        if (!is_word(sampler, KIND_NAMES[kind]))
            continue;
        if (given.count > 1)
            refuse(job, smote_format(job, "methods gives options to \"%s\", which takes no options",
                                     KIND_NAMES[kind]));
        return (Method){.kind = kind, .name = KIND_NAMES[kind]};
    }
    SmoteArguments arguments = {.function = find_sampler(job, sampler)};
    if (arguments.function->label_is_continuous)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "methods has %s, which is for a label that is a quantity" SMOTE_REMEDY
                   "Methods are compared on classes. Use smote, or take it out of methods.",
                   arguments.function->name);
    SmoteText listed = smote_text(job);
    for (size_t i = 0; i < given.count; i++) {
        const JsonMember *option = &given.members[i];
        if (option == name)
            continue;
        refuse_shared_option(job, option->key);
        smote_name_argument(job, &arguments, option->key, option->value);
        smote_append_format(&listed, "%s%s=%s", listed.size ? ", " : "", option->key,
                            argument_text(job, option->value));
    }
    inherit(&arguments, "source", smote_string(call->source));
    inherit(&arguments, "label_column", smote_string(call->read.label_column));
    inherit(&arguments, "seed", smote_integer(seed));
    inherit(&arguments, "scale", smote_string(call->scale == SCALE_NONE ? "none" : "standard"));
    sampler = arguments.function->name;
    return (Method){METHOD_SAMPLER,
                    listed.size ? smote_format(job, "%s (%s)", sampler, listed.bytes) : sampler,
                    arguments.function, smote_check_arguments(job, &arguments)};
}

static Method read_method(SmoteJob *job, const Comparison *call, int64_t seed,
                          const JsonMember *entry)
{
    const char *text = argument_text(job, entry->value);
    if (text[0] != '{')
        return make_method(job, call, seed, entry, (JsonMembers){0});
    JsonMembers given = json_read_object(job, text, "an entry of methods", EXAMPLE);
    for (size_t i = 0; i < given.count; i++)
        if (is_word(given.members[i].key, "method"))
            return make_method(job, call, seed, &given.members[i], given);
    refuse(job, "an object in methods has no \"method\"");
}

Methods methods_read(SmoteJob *job, const Comparison *call, int64_t seed)
{
    JsonMembers entries = json_read_array(job, call->methods, "methods", EXAMPLE);
    if (entries.count == 0)
        refuse(job, "methods is empty");
    if (entries.count > MAX_METHODS)
        smote_fail(job, SMOTE_OVER_LIMIT,
                   "methods has %zu entries, past the limit of %d" SMOTE_REMEDY
                   "Spread them over several calls.",
                   entries.count, MAX_METHODS);
    Methods methods = {.count = entries.count};
    for (size_t i = 0; i < entries.count; i++)
        methods.items[i] = read_method(job, call, seed, &entries.members[i]);
    return methods;
}

void method_apply(const Method *method, Sample *sample)
{
    if (method->sampler)
        sampler_apply(method->sampler, sample, method->options);
}

typedef struct Resampling {
    const Method *method;
    Sample *sample;
} Resampling;

static void resample(SmoteJob *job, void *argument)
{
    const Resampling *resampling = argument;
    method_apply(resampling->method, resampling->sample);
}

/* A sampler's complaint about a class's size would puzzle one who knows only the whole table. */
static void resample_fold(const void *context, Sample *train)
{
    const Method *method = context;
    SmoteJob *job = train->table->job;
    const SmoteError *error = smote_try(job, resample, &(Resampling){method, train});
    if (error && (error->status != SMOTE_BAD_DATA || !error->remedy))
        smote_reraise(job);
    if (error)
        smote_fail(job, SMOTE_BAD_DATA, "%s",
                   smote_format(job, "%s fails on a training fold: %s" SMOTE_REMEDY "%s",
                                method->sampler->name, error->message, error->remedy));
    if (largest_class(train->table, train->class_sizes) == NO_CLASS)
        smote_fail(job, SMOTE_BAD_DATA,
                   "%s leaves no row of a training fold" SMOTE_REMEDY
                   "Change its options, or take it out of methods.",
                   method->sampler->name);
}

const Trial *method_try(const Method *method, const Folds *folds)
{
    return folds_try(folds, &(Treatment){method->sampler ? resample_fold : NULL, method,
                                         method->kind == METHOD_CLASS_WEIGHT});
}
