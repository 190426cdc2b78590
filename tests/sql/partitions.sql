-- The tenants' rows are interleaved, in the table and along x. Tenant t has 4 + t of class b.
CREATE TABLE orders AS SELECT i AS id, i % 4 AS tenant, i * 1.37 + i * i / 997.0 AS x,
    CASE WHEN i / 4 % 5 = 0 AND i / 20 < 4 + i % 4 THEN 'b' ELSE 'a' END AS label
FROM generate_series(0, 159) AS i;

-- test: each partition is balanced on its own
SELECT tenant, label, count(*) FROM smote(NULL::orders, 'label', partition_by => 'tenant')
GROUP BY tenant, label ORDER BY tenant, label;
--> 0 | a | 36
--> 0 | b | 36
--> 1 | a | 35
--> 1 | b | 35
--> 2 | a | 34
--> 2 | b | 34
--> 3 | a | 33
--> 3 | b | 33
SELECT tenant, count(*) FROM random_undersample(NULL::orders, 'label', partition_by => 'tenant')
GROUP BY tenant ORDER BY tenant;
--> 0 | 8
--> 1 | 10
--> 2 | 12
--> 3 | 14

-- test: no row has parents in two partitions
SELECT count(*), sum(CASE WHEN CAST(base AS int) % 4 = CAST(neighbor AS int) % 4
    AND CAST(base AS int) % 4 = CAST(data ->> 'tenant' AS int) THEN 1 ELSE 0 END)
FROM adasyn('orders', 'label', emit => 'synthetic', partition_by => 'tenant');
--> 116 | 116

-- test: a partition gives the rows that it would give alone
SELECT count(*) > 0, count(*) = (SELECT count(*) FROM edited_nn('orders', 'label', filter => 'tenant = 2'))
FROM edited_nn('orders', 'label', partition_by => 'tenant') AS whole
JOIN edited_nn('orders', 'label', filter => 'tenant = 2') AS alone ON whole.base = alone.base;
--> 1 | 1
SELECT count(*) = (SELECT count(*) FROM edited_nn('orders', 'label', filter => 'tenant = 2'))
FROM edited_nn(NULL::orders, 'label', partition_by => 'tenant') WHERE tenant = 2;
--> 1

-- test: partitions draw different random numbers
SELECT count(DISTINCT gap) FROM smote('orders', 'label', partition_by => 'tenant');
--> 116

-- test: without a key, parents are named by their place in the whole source
CREATE VIEW keyless AS SELECT tenant, x, label FROM orders ORDER BY id;
SELECT count(*) FROM smote('keyless', 'label', emit => 'synthetic', partition_by => 'tenant') AS s
JOIN orders AS o ON o.id + 1 = CAST(s.base AS int)
WHERE o.label = 'b' AND o.tenant = CAST(s.data ->> 'tenant' AS int);
--> 116

-- test: a partition with nothing to balance passes through, and missing values are a partition
CREATE TABLE mixed AS SELECT id, CASE WHEN tenant < 3 THEN tenant END AS tenant, x,
    CASE WHEN tenant = 1 THEN 'a' WHEN tenant <> 2 THEN label END AS label FROM orders;
SELECT smote_into('balanced', 'mixed', 'label', 'smote', '{"partition_by": "tenant"}');
--> 218
SELECT coalesce(tenant, -1) AS t, count(*) FROM balanced GROUP BY 1 ORDER BY 1;
--> -1 | 66
--> 0 | 72
--> 1 | 40
--> 2 | 40

-- test: counts applies within each partition that has the class
SELECT tenant, count(*) FROM smote(NULL::mixed, 'label', counts => '{"b": 10}', partition_by => 'tenant')
WHERE label = 'b' GROUP BY tenant ORDER BY coalesce(tenant, -1);
--> NULL | 10
--> 0 | 10

-- test: a combination has nothing to clean in a partition of one class
SELECT count(*) FROM smote_enn(NULL::mixed, 'label', counts => '{"a": 50}', partition_by => 'tenant')
WHERE tenant = 1;
--> 50

-- test: one error names every partition with a class that is too small
CREATE TABLE sparse AS SELECT * FROM orders WHERE label = 'a' OR tenant < 2 OR id < 4;
SELECT * FROM smote('sparse', 'label', partition_by => 'tenant');
--! 22000 (where "tenant" is "?[23]"?, class "b" has only one row.*){2}small_classes
SELECT count(*) FROM smote('sparse', 'label', emit => 'synthetic', partition_by => 'tenant', small_classes => 'skip');
--> 62

-- test: small partitions keep the rules of the whole table
CREATE TABLE bills AS SELECT i % 100 AS shop, i * 37 % 997 AS parts, i * i % 811 AS labour,
    i * 37 % 997 + i * i % 811 AS total, CASE WHEN i < 200 THEN 'b' ELSE 'a' END AS label
FROM generate_series(0, 699) AS i;
SELECT count(*), sum(CASE WHEN total = parts + labour THEN 1 ELSE 0 END)
FROM smote(NULL::bills, 'label', emit => 'synthetic', partition_by => 'shop');
--> 300 | 300

-- test: a class that cleaning would erase from a partition keeps its rows there
CREATE TABLE spots (id int PRIMARY KEY, site int, x float8, label text);
INSERT INTO spots VALUES (1, 1, 0, 'a'), (2, 1, 1, 'b'), (3, 1, 3, 'a'), (4, 1, 4, 'b'), (5, 1, 6, 'a'),
    (6, 2, 0, 'a'), (7, 2, 1, 'a'), (8, 2, 5, 'b'), (9, 2, 6, 'b'), (10, 2, 8, 'a');
SELECT * FROM edited_nn('spots', 'label', k => 1, filter => 'site = 1');
--! 22000 would remove every row of class "a"
SELECT base FROM edited_nn('spots', 'label', k => 1, emit => 'removed', partition_by => 'site');
--> 10

-- test: new rows are whole, whether a partition makes a few or thousands
CREATE TABLE uneven AS SELECT 'k' || i AS id, CASE WHEN i <= 9000 THEN 0 ELSE i % 900 + 1 END AS shop,
    i * 0.37 AS x, 'note ' || i AS note, CASE WHEN i % 7 < 2 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 15300) AS i;
CREATE UNIQUE INDEX uneven_id ON uneven (id);
SELECT u.shop > 0, count(*), sum(CASE WHEN s.data ->> 'note' = u.note
    AND CAST(s.data ->> 'shop' AS int) = u.shop AND s.label = u.label THEN 1 ELSE 0 END)
FROM random_oversample('uneven', 'label', emit => 'synthetic', roles => '{"id": "key"}', partition_by => 'shop') AS s
JOIN uneven AS u ON u.id = s.base GROUP BY 1 ORDER BY 1;
--> 0 | 3858 | 3858
--> 1 | 2700 | 2700

-- test: smote_compare takes a partitioned method
SELECT count(*) FROM smote_compare('orders', 'label', folds => 2,
    methods => '["none", {"method": "smote", "partition_by": "tenant", "small_classes": "copy"}]');
--> 2

-- test: partition_by names a column other than the label
SELECT * FROM smote('orders', 'label', partition_by => 'region');
--! 42703 partition_by names column "region"
SELECT * FROM smote('orders', 'label', partition_by => 'label');
--! 22023 partition_by names the label column
