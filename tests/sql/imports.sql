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
       (2 * i) || '.0' AS whole, CAST(i % 2 AS text) AS dummy, '0' || (i % 9) AS branch,
       CASE WHEN i % 2 = 0 THEN 'TRUE' ELSE 'false' END AS flag, label
FROM n;
SELECT column_name, role, reason FROM smote_columns('spelled', 'label');
--> id | key | named like an id, and never repeats
--> padded | integer | text that spells integers
--> fraction | number | text that spells numbers
--> power | number | text that spells numbers
--> whole | integer | at least 100 numbers, all whole
--> dummy | category | only 0 and 1
--> branch | category | codes
--> flag | category | text
--> label | label | the label column

-- test: originals keep their spelling, and new numbers are text
SELECT data FROM smote('spelled', 'label') WHERE NOT synthetic AND CAST(base AS int) = 1;
--> {"id":"1","padded":" +1 ","fraction":"1.5","power":"1e-2","whole":"2.0","dummy":"1","branch":"01","flag":"false","label":"a"}
SELECT count(*) FROM smote('spelled', 'label')
WHERE synthetic AND CAST(data AS text) LIKE '%"padded":"%"fraction":"%"branch":"0_"%';
--> 200

-- test: a column is judged on its own, whatever the types of the others
CREATE TABLE half_typed AS SELECT CAST(i % 50 AS text) AS x, i * 0.5 AS weight, label FROM n;
SELECT role FROM smote_columns('half_typed', 'label') WHERE column_name = 'x';
--> integer

-- test: blanks and markers are missing among numbers
UPDATE t SET x = CASE id WHEN 1 THEN '' WHEN 2 THEN '  ' WHEN 3 THEN 'NA' WHEN 4 THEN 'n/a'
    WHEN 5 THEN 'NULL' WHEN 6 THEN 'NaN' WHEN 7 THEN '?' WHEN 8 THEN NULL WHEN 9 THEN '#N/A'
    WHEN 10 THEN 'None' WHEN 11 THEN '<NA>' WHEN 12 THEN '\N' WHEN 13 THEN '-'
    WHEN 14 THEN '#DIV/0!' ELSE id || '.5' END;
SELECT role, missing FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> number | 14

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

-- test: a new number is spelled as its column is
CREATE TABLE amounts (a text, b text, c text, d text, e text, f text, g text, label text);
INSERT INTO amounts VALUES
    ('$999.99', '999,99', '83.69%', '39.7 kg', 'USD 50.29', '($0.01)', '999,99 €', 'b'),
    ('$1,000.01', '1.000,01', '83.71%', '39.9 kg', 'USD 50.31', '$0.01', '1 000,01 €', 'b');
SELECT DISTINCT a, b, c, d, e, f, g
FROM smote(NULL::amounts, 'label', counts => '{"b": 20}', rules => 'none',
           roles => '{"a": "integer", "b": "integer", "c": "integer", "d": "integer", "e": "integer",
                      "f": "integer", "g": "integer"}', emit => 'synthetic');
--> $1,000.00 | 1.000,00 | 84.00% | 40.0 kg | USD 50.00 | $0.00 | 1 000,00 €

-- test: a comma before three digits is ambiguous, unless the column settles it
UPDATE t SET x = (id % 9 + 1) || ',' || (id + 500);
SELECT * FROM smote('t', 'label');
--! 22000 column "x" is ambiguous: in values such as "\d,\d+".*\{"x": \{"decimal": "\."\}\}.*\{"x": \{"decimal": ","\}\}
SELECT role FROM smote_columns('t', 'label', roles => '{"x": {"decimal": "."}}') WHERE column_name = 'x';
--> integer
SELECT role FROM smote_columns('t', 'label', roles => '{"x": {"decimal": ","}}') WHERE column_name = 'x';
--> number
UPDATE t SET x = '0,25' WHERE id = 1;
SELECT role FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> number
UPDATE t SET x = '1,000,000' WHERE id = 1;
SELECT role FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> integer
UPDATE t SET x = '850' WHERE id = 1;
SELECT role FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> integer

-- test: a point is decimal, unless the column shows otherwise
UPDATE t SET x = (id % 9 + 1) || '.' || (id + 500);
SELECT role FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> number
UPDATE t SET x = '1.000.000' WHERE id = 1;
SELECT role FROM smote_columns('t', 'label') WHERE column_name = 'x';
--> integer

-- test: two decimal marks, units or currencies are ambiguous
UPDATE t SET x = id || CASE WHEN id = 9 THEN ',5' ELSE '.5' END;
SELECT * FROM smote('t', 'label');
--! 22000 it has a decimal point in "\d+\.5", but not in "9,5"
SELECT * FROM smote('t', 'label', roles => '{"x": {"decimal": ","}}');
--! 22000 it has a decimal comma in "9,5", but not in "\d+\.5"
UPDATE t SET x = id || CASE WHEN id = 9 THEN ' lb' ELSE ' kg' END;
SELECT * FROM smote('t', 'label');
--! 22000 mixes units or currencies, as in "\d+ kg" and "9 lb".*roles to '\{"x": "category"\}'
UPDATE t SET x = CASE WHEN id = 9 THEN '€' ELSE '$' END || id;
SELECT * FROM smote('t', 'label');
--! 22000 mixes units or currencies
UPDATE t SET x = CASE WHEN id = 9 THEN '0.09' ELSE id || '%' END;
SELECT * FROM smote('t', 'label');
--! 22000 "\d+%" has a unit, but "0.09" has none

-- test: the remedy is accepted
SELECT count(*) FROM smote('t', 'label', roles => '{"x": "category"}');
--> 600

-- test: a word before a number makes text, as do different words after it
CREATE TABLE worded AS
SELECT 'shop ' || (i % 30) AS a, (i % 30) || CASE WHEN i % 2 = 0 THEN ' High' ELSE ' Mill' END AS b,
       (i % 3 + 3) || 'G' AS c, CASE WHEN i % 4 = 3 THEN '3+' ELSE CAST(i % 4 AS text) END AS d,
       (i % 30) || CASE WHEN i % 30 = 1 THEN ' star' ELSE ' stars' END AS e, label
FROM n;
SELECT role FROM smote_columns('worded', 'label') LIMIT 5;
--> category
--> category
--> category
--> category
--> integer

-- test: strays among numbers are refused
UPDATE t SET x = CASE WHEN id % 80 = 0 THEN 'about ' || id ELSE CAST(id AS text) END;
SELECT * FROM smote('t', 'label');
--! 22000 column "x" should hold numbers, but has "about \d+".*make it NULL.*roles

-- test: so is a placeholder, however often it comes, until roles calls it missing
UPDATE t SET x = CASE WHEN id % 3 = 0 THEN 'Unknown' ELSE id || '.5' END;
SELECT * FROM smote('t', 'label');
--! 22000 but has "Unknown".*\{"x": \{"missing": \["Unknown"\]\}\}
UPDATE t SET x = CASE WHEN id % 3 > 0 THEN 'Unknown' ELSE id || '.5' END;
SELECT * FROM smote('t', 'label');
--! 22000 but has "Unknown"
SELECT role, missing FROM smote_columns('t', 'label', roles => '{"x": {"missing": "unknown"}}')
WHERE column_name = 'x';
--> number | 267

-- test: a number that roles calls missing is never blended
CREATE TABLE coded AS SELECT CASE WHEN i % 40 = 0 THEN -9 ELSE 40 + i % 9 END AS age, i * 0.5 AS x, label FROM n;
SELECT min(age), count(CASE WHEN age > -9 AND age < 40 THEN 1 END)
FROM smote(NULL::coded, 'label', emit => 'synthetic', rules => 'none', roles => '{"age": {"missing": [-9]}}');
--> -9 | 0

-- test: a setting that is unknown is refused
SELECT * FROM smote('t', 'label', roles => '{"x": {"decimals": ","}}');
--! 22023 column "x" the unknown setting "decimals"
SELECT * FROM smote('t', 'label', roles => '{"x": {"decimal": ";"}}');
--! 22023 unknown decimal mark ";"
SELECT * FROM smote('t', 'label', roles => '{"x": {"format": "YYYY"}}');
--! 22023 unknown format "YYYY"
SELECT * FROM smote('t', 'label', roles => '{"x": "ambiguous"}');
--! 22023 unknown role "ambiguous"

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
--! 22000 column "x" should hold dates or times, but has "2023-02-29"
UPDATE t SET x = CASE WHEN id % 5 = 0 THEN 'never' ELSE (1600 + id) || '-01-15' END;
SELECT * FROM smote('t', 'label');
--! 22000 but has "never"

-- test: dates keep their spelling
CREATE TABLE dated (a text, b text, c text, d text, e text, f text, g text, h int, label text);
INSERT INTO dated VALUES
    ('2024/02/28', '28/02/2024', '2/28/2024', '28.02.24', '28 Feb 2024', 'February 28th, 2024', '20240228', 20240228, 'b'),
    ('2024/03/01', '01/03/2024', '3/1/2024', '01.03.24', '01 Mar 2024', 'March 1st, 2024', '20240301', 20240301, 'b');
SELECT * FROM smote_columns('dated', 'label') WHERE role = 'ambiguous' AND column_name <> 'd';
--> (no rows)
SELECT DISTINCT a, b, c, d, e, f, g, h
FROM smote(NULL::dated, 'label', counts => '{"b": 50}', roles => '{"d": {"format": "DD.MM.YY"}}') ORDER BY a;
--> 2024/02/28 | 28/02/2024 | 2/28/2024 | 28.02.24 | 28 Feb 2024 | February 28th, 2024 | 20240228 | 20240228
--> 2024/02/29 | 29/02/2024 | 2/29/2024 | 29.02.24 | 29 Feb 2024 | February 29th, 2024 | 20240229 | 20240229
--> 2024/03/01 | 01/03/2024 | 3/1/2024 | 01.03.24 | 01 Mar 2024 | March 1st, 2024 | 20240301 | 20240301

-- test: a month and year is a time in whole months, and a leading space is kept
CREATE TABLE monthly (a text, b text, c text, label text);
INSERT INTO monthly VALUES ('2023-11', 'Nov-2023', ' 11/2023', 'b'), ('2024-01', 'Jan-2024', ' 01/2024', 'b');
SELECT DISTINCT a, b, '[' || c || ']' FROM smote(NULL::monthly, 'label', counts => '{"b": 50}', rules => 'none')
WHERE a = '2023-12' AND b = 'Dec-2023' AND c LIKE '%12/2023';
--> 2023-12 | Dec-2023 | [ 12/2023]

-- test: so are digits like 202312, and a time in 14 digits is a real one
CREATE TABLE stamped (month int, stamp text, label text);
INSERT INTO stamped VALUES (202311, '20231231235959', 'b'), (202402, '20240101000001', 'b');
SELECT DISTINCT month FROM smote(NULL::stamped, 'label', counts => '{"b": 50}') ORDER BY month;
--> 202311
--> 202312
--> 202401
--> 202402
SELECT DISTINCT stamp FROM smote(NULL::stamped, 'label', counts => '{"b": 50}') ORDER BY stamp;
--> 20231231235959
--> 20240101000000
--> 20240101000001

-- test: a bare zero takes neither the unit nor the decimals from new numbers
CREATE TABLE priced (price text, label text);
INSERT INTO priced VALUES ('0', 'b'), ('$0.02', 'b');
SELECT count(*) FROM smote(NULL::priced, 'label', counts => '{"b": 50}')
WHERE price <> '0' AND price NOT LIKE '$0.0%';
--> 0

-- test: one remedy names every placeholder
CREATE TABLE measured AS
SELECT CASE i WHEN 1 THEN 'refused' WHEN 2 THEN 'not done' WHEN 3 THEN 'lost' ELSE CAST(7 * i AS text) END AS x
FROM generate_series(1, 40) AS i;
SELECT role FROM smote_columns('measured') WHERE reason LIKE '%"missing": ["refused", "not done", "lost"]%';
--> ambiguous

-- test: the order of day and month is never guessed
DELETE FROM pair;
INSERT INTO pair VALUES ('01/02/2024', 'b'), ('03/02/2024', 'b');
SELECT * FROM smote('pair', 'label');
--! 22000 column "x" is ambiguous.*such as "01/02/2024".*"format": "DD/MM/YYYY".*"format": "MM/DD/YYYY"
SELECT DISTINCT x FROM smote(NULL::pair, 'label', counts => '{"b": 50}',
                             roles => '{"x": {"role": "time", "format": "DD/MM/YYYY"}}') ORDER BY x;
--> 01/02/2024
--> 02/02/2024
--> 03/02/2024
INSERT INTO pair VALUES ('13/02/2024', 'b');
SELECT * FROM smote('pair', 'label', roles => '{"x": {"format": "MM/DD/YYYY"}}');
--! 22000 has "13/02/2024", which is no date in the format given
INSERT INTO pair VALUES ('02/14/2024', 'b');
SELECT * FROM smote('pair', 'label');
--! 22000 different orders, as in "13/02/2024" and "02/14/2024"

-- test: smote_columns lists every ambiguous column, each with its remedy
CREATE TABLE unclear AS
SELECT '0' || (i % 9 + 1) || '/02/2024' AS opened, '1,' || (500 + i) AS amount, i * 0.5 AS x, label FROM n;
SELECT column_name, role, reason LIKE '%set roles to%' FROM smote_columns('unclear', 'label');
--> opened | ambiguous | 1
--> amount | ambiguous | 1
--> x | number | 0
--> label | label | 0
SELECT * FROM smote('unclear', 'label');
--! 22000 column "opened".*smote_columns lists all 2 ambiguous columns
SELECT count(*) FROM smote_classes('unclear', 'label');
--> 2

-- test: a part is read as the whole was, formats included
CREATE TABLE whole AS
SELECT i AS a, i % 25 AS shop_id, CAST(i % 130 AS float8) AS b, 'v' || (i % 150) AS c,
       (i % 28 + 1) || '/02/2024' AS d, CASE WHEN i = 400 THEN '0,5' ELSE '1,' || (500 + i) END AS e,
       CASE WHEN i = 400 THEN 2 ELSE i % 2 END AS f, CASE WHEN i % 2 = 0 THEN 'x */' ELSE i || '.5' END AS g, label
FROM n;
SELECT smote_into('part', 'whole', 'label', 'random_undersample', '{"roles": {"g": {"missing": ["x */"]}}}');
--> 200
DELETE FROM part WHERE a > 11;
SELECT role, column_name FROM smote_columns('part', 'label');
--> key | a
--> group | shop_id
--> integer | b
--> category | c
--> time | d
--> number | e
--> integer | f
--> number | g
--> label | label
SELECT smote_into('again', 'part', 'label', 'smote', '{"counts": {"b": 40}}') > 40;
--> 1
SELECT count(*) FROM again WHERE d NOT LIKE '%/02/2024' OR e NOT LIKE '1,5%';
--> 0
SELECT count(*) FROM smote_columns('again', 'label') WHERE role = 'ambiguous';
--> 0

-- test: a format that is given for one table holds for those that are read with it
CREATE TABLE earlier AS SELECT '24/01/' || (10 + i % 19) AS d, '2024-01-' || (10 + i % 19) AS iso, 1000 + i AS x, label
FROM n WHERE i <= 40;
CREATE TABLE later AS SELECT '24/02/' || (10 + i % 19) AS d, '03/04/2024' AS iso, '1,' || (100 + i) AS x, label
FROM n WHERE i <= 8;
SELECT count(*) FROM smote_scores('earlier', 'later', 'label',
    roles => '{"d": {"format": "YY/MM/DD"}, "iso": {"format": "DD/MM/YYYY"}, "x": {"decimal": "."}}');
--> 8
SELECT count(*) FROM smote_scores('earlier', 'later', 'label',
    roles => '{"d": {"format": "YY/MM/DD"}, "x": {"decimal": "."}}');
--! 22000 column "iso" is ambiguous

-- test: a number that is spelled after a bare zero keeps that zero's indent
DELETE FROM pair;
INSERT INTO pair SELECT CASE WHEN i % 8 = 0 THEN ' 0' ELSE ' $' || i END, label FROM n WHERE i <= 16;
SELECT count(*) FROM smote(NULL::pair, 'label', k => 3, rules => 'none', counts => '{"b": 60}')
WHERE x NOT LIKE ' %';
--> 0
