-- The PostgreSQL script of release 0.1.0, for the tests of upgrading. Never edit it.
\echo Use "CREATE EXTENSION smote" to load this file. \quit

CREATE FUNCTION smote_planner_support(internal) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STRICT;
COMMENT ON FUNCTION smote_planner_support(internal)
IS 'Lets a sampler return its rows without storing them';

CREATE FUNCTION smote(
    source text,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote(text, text, bigint, float8, bigint, text, text, text, text, text)
IS 'Grows the small classes with rows between each row and its nearest neighbours';

CREATE FUNCTION smote(
    source regclass,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote(regclass, text, bigint, float8, bigint, text, text, text, text, text)
IS 'Grows the small classes with rows between each row and its nearest neighbours';

CREATE FUNCTION smote(
    source anyelement,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote(anyelement, text, bigint, float8, bigint, text, text, text, text, text)
IS 'Grows the small classes with rows between each row and its nearest neighbours, in the table''s own columns';

CREATE FUNCTION adasyn(
    source text,
    label_column text,
    k bigint DEFAULT 5,
    beta float8 DEFAULT NULL,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION adasyn(text, text, bigint, float8, float8, bigint, text, text, text, text, text)
IS 'Like smote, with most new rows where other classes are close';

CREATE FUNCTION adasyn(
    source regclass,
    label_column text,
    k bigint DEFAULT 5,
    beta float8 DEFAULT NULL,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION adasyn(regclass, text, bigint, float8, float8, bigint, text, text, text, text, text)
IS 'Like smote, with most new rows where other classes are close';

CREATE FUNCTION adasyn(
    source anyelement,
    label_column text,
    k bigint DEFAULT 5,
    beta float8 DEFAULT NULL,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION adasyn(anyelement, text, bigint, float8, float8, bigint, text, text, text, text, text)
IS 'Like smote, with most new rows where other classes are close, in the table''s own columns';

CREATE FUNCTION borderline_smote(
    source text,
    label_column text,
    k bigint DEFAULT 5,
    m bigint DEFAULT 10,
    kind bigint DEFAULT 1,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION borderline_smote(text, text, bigint, bigint, bigint, float8, bigint, text, text, text, text, text)
IS 'Like smote, from only the rows on the border with other classes';

CREATE FUNCTION borderline_smote(
    source regclass,
    label_column text,
    k bigint DEFAULT 5,
    m bigint DEFAULT 10,
    kind bigint DEFAULT 1,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION borderline_smote(regclass, text, bigint, bigint, bigint, float8, bigint, text, text, text, text, text)
IS 'Like smote, from only the rows on the border with other classes';

CREATE FUNCTION borderline_smote(
    source anyelement,
    label_column text,
    k bigint DEFAULT 5,
    m bigint DEFAULT 10,
    kind bigint DEFAULT 1,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION borderline_smote(anyelement, text, bigint, bigint, bigint, float8, bigint, text, text, text, text, text)
IS 'Like smote, from only the rows on the border with other classes, in the table''s own columns';

CREATE FUNCTION random_oversample(
    source text,
    label_column text,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION random_oversample(text, text, float8, bigint, text, text, text, text)
IS 'Grows the small classes with copies of their rows';

CREATE FUNCTION random_oversample(
    source regclass,
    label_column text,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION random_oversample(regclass, text, float8, bigint, text, text, text, text)
IS 'Grows the small classes with copies of their rows';

CREATE FUNCTION random_oversample(
    source anyelement,
    label_column text,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION random_oversample(anyelement, text, float8, bigint, text, text, text, text)
IS 'Grows the small classes with copies of their rows, in the table''s own columns';

CREATE FUNCTION random_undersample(
    source text,
    label_column text,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION random_undersample(text, text, float8, bigint, text, text, text, text)
IS 'Keeps a uniform sample of the large classes';

CREATE FUNCTION random_undersample(
    source regclass,
    label_column text,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION random_undersample(regclass, text, float8, bigint, text, text, text, text)
IS 'Keeps a uniform sample of the large classes';

CREATE FUNCTION random_undersample(
    source anyelement,
    label_column text,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION random_undersample(anyelement, text, float8, bigint, text, text, text, text)
IS 'Keeps a uniform sample of the large classes, in the table''s own columns';

CREATE FUNCTION near_miss(
    source text,
    label_column text,
    k bigint DEFAULT 3,
    version bigint DEFAULT 1,
    ratio float8 DEFAULT 1,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION near_miss(text, text, bigint, bigint, float8, text, text, text, text, text)
IS 'Shrinks the large classes to the rows nearest the smallest class';

CREATE FUNCTION near_miss(
    source regclass,
    label_column text,
    k bigint DEFAULT 3,
    version bigint DEFAULT 1,
    ratio float8 DEFAULT 1,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION near_miss(regclass, text, bigint, bigint, float8, text, text, text, text, text)
IS 'Shrinks the large classes to the rows nearest the smallest class';

CREATE FUNCTION near_miss(
    source anyelement,
    label_column text,
    k bigint DEFAULT 3,
    version bigint DEFAULT 1,
    ratio float8 DEFAULT 1,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION near_miss(anyelement, text, bigint, bigint, float8, text, text, text, text, text)
IS 'Shrinks the large classes to the rows nearest the smallest class, in the table''s own columns';

CREATE FUNCTION tomek_links(
    source text,
    label_column text,
    classes text DEFAULT 'not minority',
    emit text DEFAULT 'all',
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION tomek_links(text, text, text, text, text, text, text)
IS 'Drops rows that are mutual nearest neighbours with a row of another class';

CREATE FUNCTION tomek_links(
    source regclass,
    label_column text,
    classes text DEFAULT 'not minority',
    emit text DEFAULT 'all',
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION tomek_links(regclass, text, text, text, text, text, text)
IS 'Drops rows that are mutual nearest neighbours with a row of another class';

CREATE FUNCTION tomek_links(
    source anyelement,
    label_column text,
    classes text DEFAULT 'not minority',
    emit text DEFAULT 'all',
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION tomek_links(anyelement, text, text, text, text, text, text)
IS 'Drops rows that are mutual nearest neighbours with a row of another class, in the table''s own columns';

CREATE FUNCTION edited_nn(
    source text,
    label_column text,
    k bigint DEFAULT 3,
    vote text DEFAULT 'all',
    classes text DEFAULT 'not minority',
    emit text DEFAULT 'all',
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION edited_nn(text, text, bigint, text, text, text, text, text, text)
IS 'Drops rows whose nearest neighbours disagree with their label';

CREATE FUNCTION edited_nn(
    source regclass,
    label_column text,
    k bigint DEFAULT 3,
    vote text DEFAULT 'all',
    classes text DEFAULT 'not minority',
    emit text DEFAULT 'all',
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION edited_nn(regclass, text, bigint, text, text, text, text, text, text)
IS 'Drops rows whose nearest neighbours disagree with their label';

CREATE FUNCTION edited_nn(
    source anyelement,
    label_column text,
    k bigint DEFAULT 3,
    vote text DEFAULT 'all',
    classes text DEFAULT 'not minority',
    emit text DEFAULT 'all',
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION edited_nn(anyelement, text, bigint, text, text, text, text, text, text)
IS 'Drops rows whose nearest neighbours disagree with their label, in the table''s own columns';

CREATE FUNCTION smote_tomek(
    source text,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote_tomek(text, text, bigint, float8, bigint, text, text, text, text, text)
IS 'smote, then tomek_links on all classes';

CREATE FUNCTION smote_tomek(
    source regclass,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote_tomek(regclass, text, bigint, float8, bigint, text, text, text, text, text)
IS 'smote, then tomek_links on all classes';

CREATE FUNCTION smote_tomek(
    source anyelement,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote_tomek(anyelement, text, bigint, float8, bigint, text, text, text, text, text)
IS 'smote, then tomek_links on all classes, in the table''s own columns';

CREATE FUNCTION smote_enn(
    source text,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote_enn(text, text, bigint, float8, bigint, text, text, text, text, text)
IS 'smote, then edited_nn on all classes';

CREATE FUNCTION smote_enn(
    source regclass,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote_enn(regclass, text, bigint, float8, bigint, text, text, text, text, text)
IS 'smote, then edited_nn on all classes';

CREATE FUNCTION smote_enn(
    source anyelement,
    label_column text,
    k bigint DEFAULT 5,
    ratio float8 DEFAULT 1,
    seed bigint DEFAULT 0,
    emit text DEFAULT 'all',
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION smote_enn(anyelement, text, bigint, float8, bigint, text, text, text, text, text)
IS 'smote, then edited_nn on all classes, in the table''s own columns';

CREATE FUNCTION stratified_split(
    source text,
    label_column text,
    part text DEFAULT 'train',
    test_size float8 DEFAULT 0.3,
    group_by text DEFAULT NULL,
    seed bigint DEFAULT 0,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION stratified_split(text, text, text, float8, text, bigint, text, text)
IS 'One side of a split that keeps the classes'' shares';

CREATE FUNCTION stratified_split(
    source regclass,
    label_column text,
    part text DEFAULT 'train',
    test_size float8 DEFAULT 0.3,
    group_by text DEFAULT NULL,
    seed bigint DEFAULT 0,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION stratified_split(regclass, text, text, float8, text, bigint, text, text)
IS 'One side of a split that keeps the classes'' shares';

CREATE FUNCTION stratified_split(
    source anyelement,
    label_column text,
    part text DEFAULT 'train',
    test_size float8 DEFAULT 0.3,
    group_by text DEFAULT NULL,
    seed bigint DEFAULT 0,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION stratified_split(anyelement, text, text, float8, text, bigint, text, text)
IS 'One side of a split that keeps the classes'' shares, in the table''s own columns';

CREATE FUNCTION synthesize(
    source text,
    label_column text,
    k bigint DEFAULT 10,
    size float8 DEFAULT 1,
    generator text DEFAULT 'blend',
    drop_closest float8 DEFAULT 0.1,
    avoid text DEFAULT NULL,
    seed bigint DEFAULT NULL,
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION synthesize(text, text, bigint, float8, text, float8, text, bigint, text, text, text, text)
IS 'Synthetic rows only, to stand in for the table';

CREATE FUNCTION synthesize(
    source regclass,
    label_column text,
    k bigint DEFAULT 10,
    size float8 DEFAULT 1,
    generator text DEFAULT 'blend',
    drop_closest float8 DEFAULT 0.1,
    avoid text DEFAULT NULL,
    seed bigint DEFAULT NULL,
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "synthetic" boolean, "base" text, "neighbor" text, "gap" float8)
AS 'MODULE_PATHNAME', 'smote_by_regclass' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION synthesize(regclass, text, bigint, float8, text, float8, text, bigint, text, text, text, text)
IS 'Synthetic rows only, to stand in for the table';

CREATE FUNCTION synthesize(
    source anyelement,
    label_column text,
    k bigint DEFAULT 10,
    size float8 DEFAULT 1,
    generator text DEFAULT 'blend',
    drop_closest float8 DEFAULT 0.1,
    avoid text DEFAULT NULL,
    seed bigint DEFAULT NULL,
    counts text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'smote_by_row_type' LANGUAGE C VOLATILE PARALLEL UNSAFE
SUPPORT smote_planner_support;
COMMENT ON FUNCTION synthesize(anyelement, text, bigint, float8, text, float8, text, bigint, text, text, text, text)
IS 'Synthetic rows only, to stand in for the table, in the table''s own columns';

CREATE FUNCTION smote_into(
    target text,
    source text,
    label_column text,
    method text DEFAULT 'smote',
    options text DEFAULT '{}')
RETURNS bigint
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_into(text, text, text, text, text)
IS 'Writes a sampler''s rows into a new table, and returns how many';

CREATE FUNCTION smote_classes(
    source text,
    label_column text,
    ratio float8 DEFAULT 1,
    counts text DEFAULT NULL,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "row_count" bigint, "share" float8, "target" bigint, "bar" text)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_classes(text, text, float8, text, text, text)
IS 'The size of each class, and the size that smote would give it';

CREATE FUNCTION smote_columns(
    source text,
    label_column text,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("column_name" text, "role" text, "reason" text, "missing" bigint)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_columns(text, text, text, text)
IS 'The role that each column is given, and why';

CREATE FUNCTION borderline_categories(
    source text,
    label_column text,
    m bigint DEFAULT 10,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "base" text, "other_class_neighbors" bigint, "category" text)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION borderline_categories(text, text, bigint, text, text, text)
IS 'Whether each row outside the largest class is safe, in danger or noise';

CREATE FUNCTION smote_evaluate(
    train text,
    test text,
    label_column text,
    model text DEFAULT 'logistic',
    positive text DEFAULT NULL,
    seed bigint DEFAULT 0,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("train_rows" bigint, "accuracy" float8, "balanced_accuracy" float8, "precision" float8, "recall" float8, "f1" float8, "roc_auc" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_evaluate(text, text, text, text, text, bigint, text, text)
IS 'Trains a model on one table and measures it on another';

CREATE FUNCTION smote_roc(
    train text,
    test text,
    label_column text,
    model text DEFAULT 'logistic',
    positive text DEFAULT NULL,
    seed bigint DEFAULT 0,
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("threshold" float8, "fpr" float8, "tpr" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_roc(text, text, text, text, text, bigint, text, text)
IS 'Trains a model on one table and gives its ROC curve on another';

CREATE FUNCTION smote_compare(
    source text,
    label_column text,
    methods text DEFAULT '["none", "random_oversample", "smote", "adasyn", "borderline_smote"]',
    model text DEFAULT 'logistic',
    folds bigint DEFAULT 5,
    seed bigint DEFAULT 0,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL,
    positive text DEFAULT NULL)
RETURNS TABLE ("method" text, "train_rows" float8, "accuracy" float8, "balanced_accuracy" float8, "precision" float8, "recall" float8, "f1" float8, "roc_auc" float8, "train_rows_sd" float8, "accuracy_sd" float8, "balanced_accuracy_sd" float8, "precision_sd" float8, "recall_sd" float8, "f1_sd" float8, "roc_auc_sd" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_compare(text, text, text, text, bigint, bigint, text, text, text, text)
IS 'Cross-validates a model after each method, resampling the training folds alone';

CREATE FUNCTION smote_nearest_real(
    released text,
    original text,
    label_column text,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("label" text, "data" json, "nearest_key" text, "nearest_data" json, "distance" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_nearest_real(text, text, text, text, text, text)
IS 'Each released row beside the real row that is nearest to it';

CREATE FUNCTION smote_audit(
    released text,
    original text,
    label_column text,
    holdout text DEFAULT NULL,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS TABLE ("metric" text, "column_name" text, "value" float8)
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_audit(text, text, text, text, text, text, text)
IS 'How near a released table comes to real rows, and how far it drifts from them';

CREATE FUNCTION smote_plot(
    source text,
    label_column text,
    x text DEFAULT NULL,
    y text DEFAULT NULL,
    methods text DEFAULT '["none", "random_oversample", "smote", "adasyn", "borderline_smote"]',
    seed bigint DEFAULT 0,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL)
RETURNS text
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_plot(text, text, text, text, text, bigint, text, text, text)
IS 'An SVG picture of the rows beside what each method makes of them';

CREATE FUNCTION smote_plot_roc(
    source text,
    label_column text,
    methods text DEFAULT '["none", "random_oversample", "smote", "adasyn", "borderline_smote"]',
    model text DEFAULT 'logistic',
    seed bigint DEFAULT 0,
    scale text DEFAULT 'standard',
    roles text DEFAULT NULL,
    filter text DEFAULT NULL,
    folds bigint DEFAULT 5,
    positive text DEFAULT NULL)
RETURNS text
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION smote_plot_roc(text, text, text, text, bigint, text, text, text, bigint, text)
IS 'An SVG picture of each method''s cross-validated ROC curve';

CREATE FUNCTION smote_version()
RETURNS text
AS 'MODULE_PATHNAME', 'smote_by_name' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION smote_version()
IS 'The version of the loaded library';
