-- Which role each column of a typed table gets, and what that does to a new row.

CREATE TABLE n AS SELECT i, CASE WHEN i % 4 = 0 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 120) AS i;

-- test: roles from types and values
CREATE TABLE typed (
    price float8, visits int, floored float8, sparse float8, flag boolean, dummy int, switch float8,
    colour text, zip text, note text, doc text, empty float8, label text);
INSERT INTO typed
SELECT i * 0.5, i % 7, 2 * i, CASE WHEN i < 100 THEN i END, i % 3 = 0, i % 2, i % 2, 'c' || (i % 40),
       CAST(10000 + i % 5 AS text), 'n' || (i % 101), '{"a": ' || (i % 2) || '}', NULL, label
FROM n;
SELECT * FROM smote_columns('typed', 'label');
--> price | number | floats or decimals | 0
--> visits | integer | integers | 0
--> floored | integer | at least 100 numbers, all whole | 0
--> sparse | number | floats or decimals | 21
--> flag | category | boolean | 0
--> dummy | category | only 0 and 1 | 0
--> switch | category | only 0 and 1 | 0
--> colour | category | text | 0
--> zip | category | named like a code | 0
--> note | carried | text, mostly different | 0
--> doc | carried | JSON | 0
--> empty | carried | no values | 120
--> label | label | the label column | 0

-- test: whole floats stay whole, and all discrete values come from one parent
SELECT count(*) FROM smote(NULL::typed, 'label', emit => 'synthetic') AS made
WHERE floored = round(floored) AND EXISTS (
    SELECT 1 FROM typed WHERE typed.label = 'b' AND typed.flag = made.flag
        AND typed.colour = made.colour AND typed.zip = made.zip AND typed.note = made.note);
--> 60

-- test: roles makes text a number, and a number a category
SELECT column_name, role, reason
FROM smote_columns('typed', 'label', roles => '{"zip": "number", "VISITS": "Category"}')
WHERE column_name IN ('zip', 'visits');
--> visits | category | set by roles
--> zip | number | set by roles
SELECT * FROM smote('typed', 'label', roles => '{"colour": "number"}');
--! 22000 column "colour" should hold numbers, but has "c1"
SELECT * FROM smote('typed', 'label', roles => '{"zip": "time"}');
--! 22000 column "zip" should hold dates or times, but has "10001"

-- test: the role integer rounds a float
SELECT count(*) FROM smote(NULL::typed, 'label', roles => '{"sparse": "integer"}')
WHERE sparse <> round(sparse);
--> 0

-- test: roles come from the whole source, not the class that grows
CREATE TABLE lopsided AS SELECT CASE WHEN label = 'b' THEN i / 4 % 2 ELSE i END AS x,
    CASE WHEN label = 'b' THEN 2 * i ELSE i + CAST(0.5 AS float8) END AS y, label FROM n;
SELECT role FROM smote_columns('lopsided', 'label') LIMIT 2;
--> integer
--> number
SELECT count(*) > 50 FROM smote(NULL::lopsided, 'label', emit => 'synthetic', rules => 'none')
WHERE y <> round(y);
--> 1

-- test: names like an id
CREATE TABLE named AS
SELECT i AS id, -i AS account_no, i * 7 AS "PassengerId", 'p' || i AS passengerid_key, i AS userid,
       i AS "Order Number", i AS "HTMLKey", i AS " padid", i AS amount_paid, i AS id_count,
       2 * i AS casino, i % 9 AS shop_id, i % 110 AS buyer_id, i + CAST(0.5 AS float8) AS grid, label
FROM n;
SELECT role, column_name FROM smote_columns('named', 'label');
--> key | id
--> key | account_no
--> key | PassengerId
--> key | passengerid_key
--> key | userid
--> key | Order Number
--> key | HTMLKey
--> key |  padid
--> integer | amount_paid
--> integer | id_count
--> integer | casino
--> category | shop_id
--> group | buyer_id
--> number | grid
--> label | label

-- test: one repeat, however late, and an id is no key
CREATE TABLE repeated AS SELECT CASE WHEN i = 120 THEN 1 ELSE i END AS id, i AS x, label FROM n;
SELECT role, reason FROM smote_columns('repeated', 'label') LIMIT 1;
--> group | named like an id, but repeats

-- test: a name makes an id only where the values agree
CREATE TABLE unsure AS
SELECT 1000 + i AS paid, 1000 + i AS bid, 13 * i AS lipid, 13 * i AS rhomboid, 5000 + i AS widgetid,
       13 * i AS storeid, i % 30 AS number_of_calls, i % 52 AS week_number, i % 30 + 1 AS account_no,
       CASE WHEN i % 3 = 0 THEN i ELSE 0 END AS "CabinNumber", '$' || i AS total_id, label
FROM n;
SELECT role, column_name FROM smote_columns('unsure', 'label');
--> integer | paid
--> integer | bid
--> integer | lipid
--> integer | rhomboid
--> key | widgetid
--> key | storeid
--> integer | number_of_calls
--> integer | week_number
--> group | account_no
--> integer | CabinNumber
--> integer | total_id
--> label | label

-- test: entities and codes are known by their names, or by values that look like ids
CREATE TABLE owned AS
SELECT 900 + i % 30 AS patient_nbr, 900 + i % 30 AS account_num, i % 30 AS education_num,
       7 * i AS invoiceno, 7 * i AS "Order #", 900 + i % 30 AS id_cliente, i % 30 AS id_07,
       900 + i % 30 AS store, 'shop ' || (i % 30) AS shop, 'Ann ' || (i % 30) AS patient,
       'H' || (114000 + i % 30) AS chart, 'H' || (114000 + i % 30) AS product, 'P' || (i % 30) AS short,
       200 + 100 * (i % 4) AS http_status, i % 4 AS num_item, label
FROM n;
SELECT role, column_name FROM smote_columns('owned', 'label');
--> group | patient_nbr
--> group | account_num
--> integer | education_num
--> key | invoiceno
--> key | Order #
--> group | id_cliente
--> integer | id_07
--> group | store
--> category | shop
--> group | patient
--> group | chart
--> category | product
--> category | short
--> category | http_status
--> integer | num_item
--> label | label

-- test: row numbers count up from 0 or 1, in any order
CREATE TABLE counted AS
SELECT i AS a, i * 7 % 120 AS b, CAST(121 - i AS text) AS c, i + 1 AS from_two, i AS day,
       CASE i WHEN 5 THEN 4 WHEN 8 THEN 9 ELSE i END AS same_sum, 3 * i AS "index",
       i % 60 AS "Unnamed: 0", i % 11 AS "level_0", label
FROM n;
SELECT role, column_name FROM smote_columns('counted', 'label');
--> key | a
--> key | b
--> key | c
--> integer | from_two
--> integer | day
--> integer | same_sum
--> key | index
--> carried | Unnamed: 0
--> integer | level_0
--> label | label

-- test: but not in under 50 rows, nor where they are the only feature
SELECT role FROM smote_columns('counted', 'label', filter => 'a < 50') LIMIT 1;
--> integer
SELECT role FROM smote_columns('counted', 'label', filter => 'a <= 50') LIMIT 1;
--> key
SELECT role FROM smote_columns('n', 'label') LIMIT 1;
--> integer

-- test: emails, uuids and phone numbers, unique or not
CREATE TABLE contacts AS
SELECT 'p' || i || '@example.org' AS a, 'p' || (i % 20) || '@example.org' AS b,
       'p' || (i % 19) || '@example.org' AS c, '0000aaaa-0000-4000-8000-000000000' || (100 + i) AS d,
       '0000AAAA-0000-4000-8000-000000000' || (100 + i % 25) AS e, '+12025550' || (100 + i % 25) AS f,
       '(202) 555-0' || (100 + i % 25) AS g, 2025550100 + i % 25 AS phone, '+12025550' || (100 + i) AS h,
       '+' || (i % 3 + 43) AS dial, 'said ' || i AS remark, label
FROM n WHERE i <= 60;
SELECT role, column_name FROM smote_columns('contacts', 'label');
--> key | a
--> group | b
--> category | c
--> key | d
--> group | e
--> group | f
--> group | g
--> group | phone
--> carried | h
--> category | dial
--> carried | remark
--> label | label

-- test: a group is outside the distance, and a new row takes its nearer parent's
CREATE TABLE visits AS SELECT i AS id, i % 30 AS user_id, i * 0.37 AS x, label FROM n;
SELECT count(*) FROM smote('visits', 'label') AS made
JOIN smote('visits', 'label', roles => '{"user_id": "carried"}') AS other
    ON CAST(made.data AS text) = CAST(other.data AS text) AND made.gap = other.gap
WHERE CAST(made.data ->> 'user_id' AS int)
    = CAST(CASE WHEN made.gap < 0.5 THEN made.base ELSE made.neighbor END AS int) % 30;
--> 60

-- test: text that repeats is a category however many values it has, and other text is carried
CREATE TABLE wordy AS
SELECT 'v' || (i % 101) AS a, 'v' || (i % 3000) AS b, 'v' || (i / 2) AS twice, 'v' || (i % 8000) AS c,
       i % 3000 < 300 AS label
FROM generate_series(1, 9000) AS i;
SELECT role FROM smote_columns('wordy', 'label') LIMIT 4;
--> category
--> category
--> category
--> carried

-- test: among thousands of values, a row's neighbour is one that shares its value
SELECT count(*), count(CASE WHEN (CAST(base AS int) - CAST(neighbor AS int)) % 3000 <> 0 THEN 1 END)
FROM smote('wordy', 'label', k => 2, roles => '{"a": "carried", "twice": "carried"}') WHERE synthetic;
--> 7200 | 0

-- test: letter case and padding do not tell values apart, in any alphabet
CREATE TABLE shouted (id int PRIMARY KEY, town text, x float8, label text);
INSERT INTO shouted VALUES
    (1, 'Zürich', 0.1, 'b'), (2, 'Łódź', 0.2, 'b'), (3, 'Москва', 0.3, 'b'), (4, 'Zurich', 0.4, 'b'),
    (11, ' ZÜRICH', 0.5, 'b'), (12, 'łÓDŹ ', 0.6, 'b'), (13, 'МОСКВА', 0.7, 'b'), (14, 'zurich', 0.8, 'b');
SELECT DISTINCT abs(CAST(base AS int) - CAST(neighbor AS int))
FROM smote('shouted', 'label', k => 1, counts => '{"b": 16}', scale => 'none') WHERE synthetic;
--> 10

-- test: smote_columns needs no label
SELECT role FROM smote_columns('visits');
--> key
--> group
--> number
--> category

-- test: declared keys, and which of them names a row
CREATE TABLE declared (mail text UNIQUE, ref int PRIMARY KEY, x float8, label text);
INSERT INTO declared SELECT 'm' || i, i + 1000, i * 0.5, label FROM n;
SELECT count(*), count(mail), count(ref) FROM smote(NULL::declared, 'label', emit => 'synthetic');
--> 60 | 0 | 0
SELECT min(base) FROM smote('declared', 'label');
--> 1001

-- test: a key of two columns is NULL in both, and names no row
CREATE TABLE paired (a int, b int, x float8, label text, PRIMARY KEY (a, b));
INSERT INTO paired SELECT 500 + i / 10, 700 + i % 10, i * 0.5, label FROM n;
SELECT count(a), count(b) FROM smote(NULL::paired, 'label', emit => 'synthetic');
--> 0 | 0
SELECT max(CAST(base AS int)) FROM smote('paired', 'label');
--> 120

-- test: a mismatch adds 1 to the squared distance
CREATE TABLE mixed (id int PRIMARY KEY, x float8, c text, label text);
INSERT INTO mixed VALUES
    (1, 0, 'p', 'b'), (2, 0, 'q', 'b'), (3, 0.99, 'p', 'b'),
    (4, 50, 'p', 'b'), (5, 50, 'q', 'b'), (6, 51.01, 'p', 'b');
SELECT base, neighbor FROM smote('mixed', 'label', k => 1, counts => '{"b": 12}', scale => 'none')
WHERE synthetic AND CAST(base AS int) IN (1, 4) ORDER BY base;
--> 1 | 3
--> 4 | 5

-- test: a table of categories alone
CREATE TABLE words AS SELECT 'x' || (i % 3) AS x, 'y' || (i % 5) AS y, label FROM n;
SELECT label, count(*), count(DISTINCT x || y) FROM smote(NULL::words, 'label')
GROUP BY label ORDER BY label;
--> a | 90 | 15
--> b | 90 | 15

-- test: a constant column adds no distance, and a missing value counts as the mean
CREATE TABLE holed (id int PRIMARY KEY, x float8, same float8, label text);
INSERT INTO holed VALUES
    (1, 0, 0.1, 'b'), (2, 11, 0.1, 'b'), (3, 19, 0.1, 'b'), (4, NULL, 0.1, 'b');
SELECT DISTINCT neighbor, data ->> 'same', gap < 0.5, data ->> 'x' IS NULL
FROM smote('holed', 'label', k => 1, counts => '{"b": 100}')
WHERE synthetic AND CAST(base AS int) = 4 ORDER BY 3;
--> 2 | 0.1 | 0 | 0
--> 2 | 0.1 | 1 | 1

-- test: integers beyond 2^53 keep their last digits
CREATE TABLE large (x bigint, label text);
INSERT INTO large VALUES
    (9223372036854775801, 'b'), (9223372036854775804, 'b'), (9223372036854775704, 'b'),
    (9223372036854775703, 'b');
SELECT DISTINCT x FROM smote(NULL::large, 'label', k => 1, counts => '{"b": 400}') ORDER BY x;
--> 9223372036854775703
--> 9223372036854775704
--> 9223372036854775801
--> 9223372036854775802
--> 9223372036854775803
--> 9223372036854775804

-- test: the whole range of integers does not overflow
CREATE TABLE widest (x bigint, label text);
INSERT INTO widest VALUES (-9223372036854775807, 'b'), (9223372036854775807, 'b');
SELECT count(*) FROM smote('widest', 'label', counts => '{"b": 102}')
WHERE abs(CAST(data ->> 'x' AS float8) / 9223372036854775807
          - (2 * gap - 1) * (3 - 2 * CAST(base AS int))) < 1e-12;
--> 100

-- test: magnitudes near 1e308 and 1e-308 keep their neighbours, at both scales
CREATE TABLE extreme (id int PRIMARY KEY, huge float8, tiny float8, label text);
INSERT INTO extreme VALUES
    (1, -1.7e308, 1e-307, 'b'), (2, -1.6e308, 2e-307, 'b'),
    (3, 1.6e308, 8e-307, 'b'), (4, 1.7e308, 9e-307, 'b');
SELECT DISTINCT CAST(base AS int) + CAST(neighbor AS int) FROM (
    SELECT * FROM smote('extreme', 'label', k => 1, counts => '{"b": 8}')
    UNION ALL SELECT * FROM smote('extreme', 'label', k => 1, counts => '{"b": 8}', scale => 'none')
    UNION ALL SELECT * FROM smote('extreme', 'label', k => 1, counts => '{"b": 8}', scale => 'none',
                                  roles => '{"huge": "carried"}')
) AS made WHERE synthetic ORDER BY 1;
--> 3
--> 7
SELECT count(*), count(DISTINCT huge) FROM smote(NULL::extreme, 'label', counts => '{"b": 100}')
WHERE abs(huge) < 1.71e308;
--> 100 | 100

-- test: an infinity counts as missing, and spoils no other row
CREATE TABLE endless (id int PRIMARY KEY, x float8, label text);
INSERT INTO endless VALUES (1, 0, 'b'), (2, 1, 'b'), (3, 99, 'b'), (4, 100, 'b');
-- only: postgres
INSERT INTO endless VALUES (5, 'infinity', 'b'), (6, '-infinity', 'b');
-- only: sqlite
INSERT INTO endless VALUES (5, 9e999, 'b'), (6, -9e999, 'b');
SELECT missing FROM smote_columns('endless', 'label') WHERE column_name = 'x';
--> 2
SELECT DISTINCT CAST(base AS int) + CAST(neighbor AS int)
FROM smote('endless', 'label', k => 1, counts => '{"b": 12}') WHERE synthetic ORDER BY 1;
--> 3
--> 7
--> 11
SELECT count(x), count(DISTINCT CASE WHEN abs(x) > 100 THEN x END)
FROM smote(NULL::endless, 'label', counts => '{"b": 200}');
--> 200 | 2

-- test: column names match exactly, else ignoring case and padding
CREATE TABLE cased AS SELECT i AS x, label AS " Class" FROM n;
SELECT count(*) FROM smote('cased', 'class');
--> 180
-- only: postgres
CREATE TABLE two_cases AS SELECT i % 2 AS "Label", label, i FROM n;
-- only: sqlite
CREATE TABLE two_cases AS SELECT i % 2 AS "Label ", label, i FROM n;
SELECT count(*) FROM smote('two_cases', 'label');
--> 180
SELECT * FROM smote('two_cases', 'LABEL');
--! 42702 "LABEL", which matches several columns.*own letter case
