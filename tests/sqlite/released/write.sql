-- Wrote 0.1.0.db, in the sqlite3 shell with that release loaded. The source's columns are named like
-- options that came later.
PRAGMA page_size = 512;

CREATE TABLE shops (code INTEGER PRIMARY KEY);
CREATE TABLE t (
    ref INT PRIMARY KEY, serial UNIQUE, shop REFERENCES shops, rules REAL, partition_by INTEGER,
    order_by TEXT, small_classes TEXT, shrinkage INTEGER, group_by TEXT, label TEXT);
INSERT INTO t
SELECT value * 3, 500 - value * 7, value % 3, value * 37 % 101 / 7.0 + (value <= 20) * 5, value % 4,
       date('2024-01-01', (value * 5) || ' days'), char(97 + value % 2), value * 11 % 29,
       'note ' || value, iif(value <= 20, 'b', 'a')
FROM generate_series(1, 80);
CREATE TABLE pairs (a, b, x, label, PRIMARY KEY (a, b));
INSERT INTO pairs SELECT shop, ref, rules, label FROM t;

.once /dev/null
SELECT smote_into('train', 't', 'label', 'stratified_split'),
       smote_into('test', 't', 'label', 'stratified_split', '{"part": "test"}'),
       smote_into('pairs_made', 'pairs', 'label'),
       smote_into('made', 't', 'label', 'smote', '{"provenance": true, "roles": {"rules": "number",
           "partition_by": "category", "order_by": "time", "shrinkage": "integer",
           "group_by": "carried", "serial": "key", "label": "label"}}');

-- Every option by position, so that none can move unseen.
CREATE VIRTUAL TABLE v_smote USING smote(t, label, 3, 0.5, 7, 'all', NULL, 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_named USING smote('t', 'label', k => 3, counts => '{"b": 33}');
CREATE VIRTUAL TABLE v_adasyn USING adasyn(t, label, 3, 0.5, NULL, 7, 'all', NULL, 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_borderline
    USING borderline_smote(t, label, 3, 8, 2, 0.5, 7, 'all', NULL, 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_over USING random_oversample(t, label, 0.5, 7, 'synthetic', NULL, '{}', NULL);
CREATE VIRTUAL TABLE v_under USING random_undersample(t, label, 0.5, 7, 'all', NULL, '{}', NULL);
CREATE VIRTUAL TABLE v_near USING near_miss(t, label, 3, 2, 0.5, 'all', NULL, 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_tomek USING tomek_links(t, label, 'all', 'all', 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_edited USING edited_nn(t, label, 3, 'mode', 'all', 'all', 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_smote_tomek
    USING smote_tomek(t, label, 3, 0.5, 7, 'all', NULL, 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_smote_enn USING smote_enn(t, label, 3, 1, 7, 'all', NULL, 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_split USING stratified_split(t, label, 'test', 0.25, NULL, 7, '{}', NULL);
CREATE VIRTUAL TABLE v_synthetic
    USING synthesize(t, label, 5, 0.5, 'blend', 0.1, NULL, 7, NULL, 'standard', '{}', NULL);
CREATE VIRTUAL TABLE v_classes USING smote_classes(t, label, 0.5, NULL, '{}', NULL);
CREATE VIRTUAL TABLE v_columns USING smote_columns(made, label, '{}', NULL);
CREATE VIRTUAL TABLE v_categories USING borderline_categories(t, label, 8, 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_evaluate USING smote_evaluate(train, test, label, 'logistic', 'b', 7, '{}', NULL);
CREATE VIRTUAL TABLE v_roc USING smote_roc(train, test, label, 'logistic', 'b', 7, '{}', NULL);
CREATE VIRTUAL TABLE v_compare
    USING smote_compare(t, label, '["none", "smote"]', 'logistic', 2, 7, 'none', '{}', NULL, 'b');
CREATE VIRTUAL TABLE v_nearest USING smote_nearest_real(test, train, label, 'none', '{}', NULL);
CREATE VIRTUAL TABLE v_audit USING smote_audit(test, train, label, NULL, 'none', '{}', NULL);
CREATE VIEW by_label AS SELECT label, count(*), count(rules), count(order_by) FROM v_smote GROUP BY 1;

-- What that release saw.
CREATE TABLE columns_then AS
SELECT entry.name AS source, info.name, info.type
FROM sqlite_master AS entry, pragma_table_info(entry.name) AS info WHERE entry.name GLOB 'v_*';
CREATE TABLE roles_then AS
SELECT 'made' AS source, column_name, role FROM smote_columns('made', 'label') UNION ALL
SELECT 'pairs_made', column_name, role FROM smote_columns('pairs_made', 'label');
VACUUM;
