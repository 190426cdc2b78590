-- Text that stands for numbers and times.

CREATE TABLE n AS SELECT i, CASE WHEN i % 4 = 0 THEN 'b' ELSE 'a' END AS label
FROM generate_series(1, 400) AS i;
-- An import whose column x each test fills anew.
CREATE TABLE t (id int PRIMARY KEY, x text, label text);
INSERT INTO t SELECT i, NULL, label FROM n;
CREATE TABLE pair (x text, label text);

-- test: text counts as the number that it spells
CREATE TABLE spelled AS
SELECT CAST(i AS text) AS id, ' +' || i || ' ' AS padded, i || '.5' AS fraction, i || 'e-2' AS power,
       i || '.0' AS whole, CAST(i % 2 AS text) AS dummy, '0' || (i % 9) AS zip,
       CASE WHEN i % 2 = 0 THEN 'TRUE' ELSE 'false' END AS flag, label
FROM n;
SELECT column_name, role, reason FROM smote_columns('spelled', 'label');
--> id | key | named like an id, and never repeats
--> padded | integer | text that spells integers
--> fraction | number | text that spells numbers
--> power | number | text that spells numbers
--> whole | integer | at least 100 numbers, all whole
--> dummy | category | only 0 and 1
--> zip | category | codes with leading zeros
--> flag | category | text
--> label | label | the label column

-- test: originals keep their spelling, and new numbers are text
SELECT data FROM smote('spelled', 'label') WHERE NOT synthetic AND CAST(base AS int) = 1;
--> {"id":"1","padded":" +1 ","fraction":"1.5","power":"1e-2","whole":"1.0","dummy":"1","zip":"01","flag":"false","label":"a"}
SELECT count(*) FROM smote('spelled', 'label')
WHERE synthetic AND CAST(data AS text) LIKE '%"padded":"%"fraction":"%"zip":"0_"%';
--> 200

-- test: a numeric key or label leaves a table an import, and any other numeric column does not
CREATE TABLE keyed AS SELECT i AS id, CAST(i % 50 AS text) AS x, i % 2 AS label FROM n;
SELECT role FROM smote_columns('keyed', 'label') WHERE column_name = 'x';
--> integer
SELECT role FROM smote_columns('keyed', 'label', roles => '{"id": "integer"}')
WHERE column_name = 'x';
--> category

-- test: blanks and markers are missing among numbers
UPDATE t SET x = CASE id WHEN 1 THEN '' WHEN 2 THEN '  ' WHEN 3 THEN 'NA' WHEN 4 THEN 'n/a'
    WHEN 5 THEN 'NULL' WHEN 6 THEN 'NaN' WHEN 7 THEN '?' WHEN 8 THEN NULL ELSE id || '.5' END;
SELECT role, missing FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> number | 8

-- test: among words, only blanks are missing
UPDATE t SET x = CASE id % 4 WHEN 0 THEN '' WHEN 1 THEN 'NA' ELSE 'EU' END;
SELECT role, missing FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> category | 100

-- test: a no-break space is padding
UPDATE t SET x = CASE id WHEN 1 THEN ' ' ELSE ' ' || id || '.5  ' END;
SELECT role, missing FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> number | 1

-- test: a new row takes its nearer parent's marker
INSERT INTO pair VALUES ('NA', 'b'), ('2.50', 'b');
SELECT DISTINCT x FROM smote(NULL::pair, 'label', counts => '{"b": 50}', emit => 'synthetic')
ORDER BY x;
--> 2.50
--> NA

-- test: numbers in another spelling are refused
UPDATE t SET x = id || ',25';
SELECT * FROM smote('t', 'label');
--! 22000 column "x" holds numbers in an ambiguous spelling, such as "\d+,25".*replace\(\).*roles to '\{"x": "category"\}'
UPDATE t SET x = CASE WHEN id = 9 THEN '1,234.50' ELSE id || '.50' END;
SELECT * FROM smote('t', 'label');
--! 22000 such as "1,234.50"
UPDATE t SET x = '$' || id;
SELECT * FROM smote('t', 'label');
--! 22000 such as "\$\d+"
UPDATE t SET x = id || '%';
SELECT * FROM smote('t', 'label');
--! 22000 such as "\d+%"
UPDATE t SET x = id || ',5E-03';
SELECT * FROM smote('t', 'label');
--! 22000 such as "\d+,5E-03"
UPDATE t SET x = '$.' || id;
SELECT * FROM smote('t', 'label');
--! 22000 such as "\$\.\d+"
UPDATE t SET x = CASE WHEN id % 5 = 0 THEN '-' ELSE id || ',25' END;
SELECT * FROM smote('t', 'label');
--! 22000 such as "\d+,25"

-- test: the remedy is accepted
SELECT count(*) FROM smote('t', 'label', roles => '{"x": "category"}');
--> 600

-- test: strays among numbers are refused
UPDATE t SET x = CASE id WHEN 7 THEN '#DIV/0!' ELSE CAST(id AS text) END;
SELECT * FROM smote('t', 'label');
--! 22000 column "x" should hold numbers, but has "#DIV/0!".*make it NULL.*roles
UPDATE t SET x = CASE WHEN id % 80 = 0 THEN 'about ' || id ELSE CAST(id AS text) END;
SELECT * FROM smote('t', 'label');
--! 22000 but has "about \d+"

-- test: so is a placeholder, however often it comes
UPDATE t SET x = CASE WHEN id % 3 = 0 THEN 'None' ELSE id || '.5' END;
SELECT * FROM smote('t', 'label');
--! 22000 but has "None"
UPDATE t SET x = CASE WHEN id % 3 > 0 THEN 'None' ELSE id || '.5' END;
SELECT * FROM smote('t', 'label');
--! 22000 but has "None"

-- test: codes that are often numbers are text
UPDATE t SET x = CASE WHEN id % 4 = 0 THEN 'PC ' || id ELSE CAST(id AS text) END;
SELECT role FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> carried
UPDATE t SET x = CASE id % 4 WHEN 0 THEN '1' WHEN 1 THEN 'S' ELSE 'M' END;
SELECT role FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> category

-- test: stray text in a numeric column
-- only: sqlite
CREATE TABLE loose AS SELECT CAST(i AS real) AS x, label FROM n;
-- only: sqlite
UPDATE loose SET x = CASE x WHEN 1 THEN '' WHEN 2 THEN 'NA' ELSE x END;
-- only: sqlite
SELECT role, missing FROM smote_columns('loose', 'label') LIMIT 1;
--> integer | 2
-- only: sqlite
UPDATE loose SET x = 'word ' || x WHERE x BETWEEN 3 AND 390;
-- only: sqlite
SELECT * FROM smote('loose', 'label');
--! column "x" should hold numbers, but has "word 3.0"

-- test: spelled integers beyond 2^53 keep their last digits
DELETE FROM pair;
INSERT INTO pair VALUES ('9007199254740993', 'b'), ('9007199254740995', 'b');
SELECT DISTINCT x FROM smote(NULL::pair, 'label', counts => '{"b": 50}') ORDER BY x;
--> 9007199254740993
--> 9007199254740994
--> 9007199254740995

-- test: dates are interpolated across a leap day
DELETE FROM pair;
INSERT INTO pair VALUES ('2024-02-28', 'b'), ('2024-03-01', 'b');
SELECT DISTINCT x FROM smote(NULL::pair, 'label', counts => '{"b": 50}') ORDER BY x;
--> 2024-02-28
--> 2024-02-29
--> 2024-03-01

-- test: times keep their spelling, in a typed table too
CREATE TABLE times (minute text, zoned text, fine text, clock text, x float8, label text);
INSERT INTO times VALUES
    ('1999-12-31 23:59', '2024-06-01T00:00:59Z', '2024-06-01T10:00:00.998+05:30', '09:59', 1.5, 'b'),
    ('2000-01-01 00:01', '2024-06-01T00:01:01Z', '2024-06-01T10:00:01.000+05:30', '10:01', 2.5, 'b');
SELECT DISTINCT minute, zoned, fine, clock FROM smote(NULL::times, 'label', counts => '{"b": 50}')
WHERE x BETWEEN 1.8 AND 2.2;
--> 2000-01-01 00:00 | 2024-06-01T00:01:00Z | 2024-06-01T10:00:00.999+05:30 | 10:00

-- test: zones are counted, and the nearer parent's is kept
DELETE FROM pair;
INSERT INTO pair VALUES ('2024-06-01T12:00+02:00', 'b'), ('2024-06-01T05:00-05:00', 'b');
SELECT DISTINCT x FROM smote(NULL::pair, 'label', counts => '{"b": 50}', emit => 'synthetic')
ORDER BY x;
--> 2024-06-01T05:00-05:00
--> 2024-06-01T12:00+02:00

-- test: strays and placeholders among dates are refused
UPDATE t SET x = CASE WHEN id = 5 THEN '2023-02-29' ELSE (1600 + id) || '-01-15' END;
SELECT * FROM smote('t', 'label');
--! 22000 column "x" should hold ISO 8601 dates or times, but has "2023-02-29"
UPDATE t SET x = CASE WHEN id % 5 = 0 THEN '0000-00-00' ELSE (1600 + id) || '-01-15' END;
SELECT * FROM smote('t', 'label');
--! 22000 but has "0000-00-00"

-- test: the order of day and month is never guessed, and the report says so
UPDATE t SET x = '0' || (id % 9 + 1) || '/02/2024';
SELECT role, reason FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> category | dates, but not in ISO 8601 (2024-02-29)
