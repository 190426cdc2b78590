-- Each refusal names the cause and a remedy, and changes nothing.

CREATE TABLE t AS SELECT i * 0.5 AS x, CASE WHEN i <= 4 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 10) AS i;
CREATE TABLE lonely AS SELECT * FROM t UNION ALL SELECT 9, 'c';

-- test: no such table
SELECT * FROM smote('absent', 'label');
--! 42P01 absent

-- test: no such column
SELECT * FROM smote('t', 'lable');
--! 42703 label_column names column "lable", which "t" does not have.*Its columns are "x", "label"
SELECT * FROM smote('t', 'label', roles => '{"z": "key"}');
--! 42703 roles names column "z"
SELECT * FROM stratified_split('t', 'label', group_by => 'z');
--! 42703 group_by names column "z"

-- test: an import with the wrong separator
CREATE TABLE unsplit ("x;label" text);
SELECT * FROM smote('unsplit', 'label');
--! 42703 check the separator

-- test: a required argument is NULL
SELECT * FROM smote('t', NULL);
--! 22023 label_column is missing or NULL.*smote\(\) takes source, label_column, k, ratio

-- test: numbers out of range
SELECT * FROM smote('t', 'label', k => 0);
--! 22023 k cannot be 0.*k must be a whole number from 1 to 1000
SELECT * FROM smote(NULL::t, 'label', k => 1001);
--! 22023 k cannot be 1001
SELECT * FROM smote('t', 'label', ratio => 0);
--! 22023 ratio cannot be 0.*above 0 and at most 1
SELECT * FROM smote('t', 'label', ratio => 1.5);
--! 22023 ratio cannot be 1.5
SELECT * FROM smote('t', 'label', ratio => 'NaN');
--! 22023 ratio cannot be
SELECT * FROM adasyn('t', 'label', beta => -0.1);
--! 22023 beta must be a number of at least 0 and at most 1
SELECT * FROM borderline_smote('t', 'label', kind => 3);
--! 22023 kind must be a whole number from 1 to 2
SELECT * FROM borderline_categories('t', 'label', m => 0);
--! 22023 m cannot be 0
SELECT * FROM near_miss('t', 'label', version => 4);
--! 22023 version must be a whole number from 1 to 3
SELECT * FROM stratified_split('t', 'label', test_size => 1);
--! 22023 test_size must be a number above 0 and below 1

-- test: an unknown choice lists the known
SELECT * FROM smote('t', 'label', emit => 'new');
--! 22023 emit cannot be "new".*'all', 'synthetic' or 'removed'
SELECT * FROM smote('t', 'label', scale => 'minmax');
--! 22023 'standard' or 'none'
SELECT * FROM edited_nn('t', 'label', vote => 'most');
--! 22023 'all' or 'mode'
SELECT * FROM tomek_links('t', 'label', classes => 'majority');
--! 22023 'not minority' or 'all'
SELECT * FROM stratified_split('t', 'label', part => 'valid');
--! 22023 'train' or 'test'

-- test: bad counts
SELECT * FROM smote('t', 'label', counts => '{"c": 5}');
--! 22023 counts names class "c", which column "label" does not hold.*The classes are "a", "b"
SELECT * FROM smote('t', 'label', counts => '{b: 5');
--! 22023 counts is not a JSON object.*Write it like
SELECT * FROM smote('t', 'label', counts => '[5]');
--! 22023 counts is not a JSON object
SELECT * FROM smote('t', 'label', counts => '{"b": -1}');
--! 22023 gives class "b" the size -1.*whole number
SELECT * FROM smote('t', 'label', counts => '{"b": 7.5}');
--! 22023 the size 7.5
SELECT * FROM smote('t', 'label', counts => '{"b": null}');
--! 22023 the size null
SELECT * FROM smote('t', 'label', counts => '{"b": true}');
--! 22023 the size true
SELECT * FROM smote('t', 'label', counts => '{"b": 7, "B": 8}');
--! 22023 counts names class "b" twice
SELECT * FROM random_undersample('t', 'label', counts => '{"a": 0}');
--! 22023 would remove every row of class "a".*filter

-- test: too many rows are refused before any is made
SELECT * FROM smote('t', 'label', counts => '{"b": 9223372036854775807}');
--! 54000 past the limit of 1000000000.*Ask for fewer
SELECT * FROM smote('t', 'label', counts => '{"b": 1e300}');
--! 54000 past the limit
SELECT * FROM smote('t', 'label', counts => '{"a": 600000000, "b": 600000000}');
--! 54000 would make 1199999990 rows

-- test: bad roles
SELECT * FROM smote('t', 'label', roles => '{"x": "float"}');
--! 22023 column "x" the unknown role "float".*number, integer, time, category
SELECT * FROM smote('t', 'label', roles => 'x: key');
--! 22023 roles is not a JSON object
SELECT * FROM smote('t', 'label', roles => '{"x": "key", "X": "number"}');
--! 22023 roles names column "x" twice
SELECT * FROM smote('t', 'label', roles => '{"x": "label"}');
--! 22023 cannot give column "x" the role label
SELECT * FROM smote('t', 'label', roles => '{"label": "number"}');
--! 22023 cannot give column "label" the role number

-- test: a one-row class cannot be interpolated, and each remedy works
SELECT * FROM smote('lonely', 'label');
--! 22000 class "c" has only one row.*small_classes.*copy.*skip
SELECT count(*) FROM random_oversample('lonely', 'label');
--> 18
SELECT count(*) FROM smote('lonely', 'label', filter => 'label <> ''c''');
--> 12
SELECT count(*) FROM smote('lonely', 'label', counts => '{"b": 6}');
--> 13

-- test: a single class needs counts
SELECT * FROM smote('t', 'label', filter => 'label = ''a''');
--! 22000 holds only one class, "a".*counts
SELECT count(*) FROM smote('t', 'label', counts => '{"a": 9}', filter => 'label = ''a''');
--> 9
SELECT * FROM tomek_links('t', 'label', filter => 'label = ''a''');
--! 22000 holds only one class, "a".*Check label_column and filter\.

-- test: rows are not dropped by a distance that no column counts in
SELECT * FROM tomek_links('t', 'label', roles => '{"x": "carried"}');
--! 22000 no column counts in the distance.*smote_columns
SELECT * FROM near_miss('t', 'label', roles => '{"x": "key"}');
--! 22000 no column counts in the distance
SELECT * FROM borderline_categories('t', 'label', roles => '{"x": "key"}');
--! 22000 no column counts in the distance

-- test: smote_into checks its method and options
SELECT smote_into('made', 't', 'label', 'smite');
--! 22023 unknown method "smite".*The methods are smote, adasyn
SELECT smote_into('made', 't', 'label', 'smote_classes');
--! 22023 unknown method
SELECT smote_into('made', 't', 'label', 'smote', 'k=5');
--! 22023 options is not a JSON object
SELECT smote_into('made', 't', 'label', 'smote', '{"kk": 5}');
--! 22023 unknown option "kk".*takes source, label_column, k, ratio, .*provenance
SELECT smote_into('made', 't', 'label', 'smote', '{"k": 5, "K": 6}');
--! 22023 k is given twice
SELECT smote_into('made', 't', 'label', 'smote', '{"source": "lonely"}');
--! 22023 source is given twice
SELECT smote_into('made', 't', 'label', 'smote', '{"k": 2.5}');
--! 22023 k cannot be 2.5
SELECT smote_into('made', 't', 'label', 'smote', '{"k": true}');
--! 22023 k cannot be "true"
SELECT smote_into('made', 't', 'label', 'smote', '{"seed": 1e30}');
--! 22023 fits in 64 bits
SELECT smote_into('made', 't', 'label', 'smote', '{"provenance": "yes"}');
--! 22023 provenance must be true or false

-- test: a sampler takes only the options that apply to it
SELECT smote_into('made', 't', 'label', 'tomek_links', '{"ratio": 0.5}');
--! 22023 unknown option "ratio".*tomek_links\(\) takes source, label_column, classes, emit
SELECT smote_into('made', 't', 'label', 'random_oversample', '{"scale": "none"}');
--! 22023 unknown option "scale"
SELECT smote_into('made', 't', 'label', 'near_miss', '{"seed": 1}');
--! 22023 unknown option "seed"

-- test: a target that exists is left alone
SELECT smote_into('lonely', 't', 'label');
--! 42P07 lonely.* already exists
SELECT count(*) FROM lonely;
--> 11

-- test: no refusal left a table behind, or touched the source
SELECT smote_into('made', 'lonely', 'label');
--! 22000 only one row
SELECT * FROM made;
--! 42P01 made
SELECT count(*), sum(x) FROM t;
--> 10 | 27.5
