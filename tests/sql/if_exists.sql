-- smote_into on a target that exists.

CREATE TABLE t (id int PRIMARY KEY, x float8, label text);
INSERT INTO t SELECT i, i * 0.37, CASE WHEN i <= 10 THEN 'b' ELSE 'a' END
FROM generate_series(1, 40) AS i;

-- test: by default it is an error, and a target that is absent is made whatever the option
SELECT smote_into('nightly', 't', 'label', 'smote', '{"if_exists": "replace"}');
--> 60
SELECT smote_into('log', 't', 'label', 'smote', '{"if_exists": "append"}');
--> 60
SELECT smote_into('nightly', 't', 'label');
--! already exists.*if_exists
SELECT smote_into('nightly', 't', 'label', 'smote', '{"if_exists": "overwrite"}');
--! 22023 if_exists cannot be.*replace

-- test: replace swaps the rows, and keeps the table's indexes and views
CREATE UNIQUE INDEX nightly_id ON nightly (id);
CREATE VIEW nightly_size AS SELECT count(*) AS n FROM nightly;
SELECT smote_into('nightly', 't', 'label', 'smote', '{"if_exists": "replace", "ratio": 0.5}');
--> 45
SELECT n FROM nightly_size;
--> 45
INSERT INTO nightly VALUES (1, 0, 'a');
--! (?i)unique

-- test: append adds to the rows
SELECT smote_into('log', 't', 'label', 'smote', '{"if_exists": "append", "emit": "synthetic"}');
--> 20
SELECT count(*), count(id) FROM log;
--> 80 | 40

-- test: columns are matched by name, and the target's others get their defaults
CREATE TABLE shuffled (label text, batch int DEFAULT 7, id int DEFAULT -1, x float8);
SELECT smote_into('shuffled', 't', 'label', 'smote', '{"if_exists": "append"}');
--> 60
SELECT * FROM shuffled WHERE id = 2;
--> b | 7 | 2 | 0.74
SELECT count(*), min(label), max(batch) FROM shuffled WHERE id = -1;
--> 20 | b | 7

-- test: a target that lacks a column is refused, and keeps its rows
CREATE TABLE narrow (id int, label text);
INSERT INTO narrow VALUES (1, 'old');
SELECT smote_into('narrow', 't', 'label', 'smote', '{"if_exists": "replace"}');
--! column "x"
SELECT * FROM narrow;
--> 1 | old

-- test: a row that breaks a constraint undoes the whole call
CREATE TABLE picky (id int, x float8 CHECK (x < 14), label text);
INSERT INTO picky VALUES (1, 0, 'old');
SELECT smote_into('picky', 't', 'label', 'smote', '{"if_exists": "replace"}');
--! (?i)check constraint
SELECT smote_into('picky', 't', 'label', 'smote', '{"if_exists": "append"}');
--! (?i)check constraint
SELECT * FROM picky;
--> 1 | 0 | old

-- test: it is part of the caller's transaction
BEGIN;
SELECT smote_into('nightly', 't', 'label', 'smote', '{"if_exists": "replace"}');
--> 60
ROLLBACK;
SELECT n FROM nightly_size;
--> 45

-- test: triggers fire for the rows that go and for those that come
CREATE TABLE events (kind text);
-- only: sqlite
CREATE TRIGGER came AFTER INSERT ON nightly BEGIN INSERT INTO events VALUES ('INSERT'); END;
-- only: sqlite
CREATE TRIGGER went AFTER DELETE ON nightly BEGIN INSERT INTO events VALUES ('DELETE'); END;
-- only: postgres
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
AS $$ BEGIN INSERT INTO events VALUES (TG_OP); RETURN NULL; END $$;
-- only: postgres
CREATE TRIGGER noted AFTER INSERT OR DELETE ON nightly FOR EACH ROW EXECUTE FUNCTION note();
SELECT smote_into('nightly', 't', 'label', 'smote', '{"if_exists": "replace"}');
--> 60
SELECT kind, count(*) FROM events GROUP BY kind ORDER BY kind;
--> DELETE | 45
--> INSERT | 60

-- test: replace refuses a target that the source reads, through views too
CREATE VIEW inner_view AS SELECT * FROM t;
CREATE VIEW outer_view AS SELECT * FROM log WHERE id IN (SELECT id FROM inner_view);
SELECT smote_into('t', 't', 'label', 'smote', '{"if_exists": "replace"}');
--! source
SELECT smote_into('t', 'outer_view', 'label', 'smote', '{"if_exists": "replace"}');
--! source
SELECT smote_into('t', 't', 'label', 'smote', '{"if_exists": "replace", "emit": "synthetic"}');
--! source
SELECT count(*) FROM t;
--> 40

-- test: a view that only mentions the target's name does not read it
CREATE VIEW mention AS SELECT * FROM t WHERE label <> 'nightly';
SELECT smote_into('nightly', 'mention', 'label', 'smote', '{"if_exists": "replace"}');
--> 60

-- test: replace refuses a target that a foreign key references
CREATE TABLE parent (id int UNIQUE, x float8, label text);
CREATE TABLE child (id int REFERENCES parent (id) ON DELETE CASCADE);
SELECT smote_into('parent', 't', 'label', 'smote', '{"if_exists": "replace"}');
--! foreign key
SELECT smote_into('parent', 't', 'label', 'smote', '{"if_exists": "append"}');
--> 60

-- test: the source itself takes only synthetic rows
SELECT smote_into('t', 't', 'label', 'smote', '{"if_exists": "append"}');
--! synthetic
SELECT smote_into('t', 'inner_view', 'label', 'smote', '{"if_exists": "append"}');
--! synthetic

-- test: it takes them with a serial key, NOT NULL, CHECK, a foreign key and a generated column
-- only: sqlite
PRAGMA foreign_keys = ON;
CREATE TABLE shops (code int PRIMARY KEY);
INSERT INTO shops VALUES (10), (20), (30);
-- only: sqlite
CREATE TABLE sales (
    id INTEGER PRIMARY KEY, shop int NOT NULL REFERENCES shops, price float8 CHECK (price > 0),
    doubled float8 GENERATED ALWAYS AS (2 * price) STORED, label text NOT NULL);
-- only: postgres
CREATE TABLE sales (
    id serial PRIMARY KEY, shop int NOT NULL REFERENCES shops, price float8 CHECK (price > 0),
    doubled float8 GENERATED ALWAYS AS (2 * price) STORED, label text NOT NULL);
INSERT INTO sales (shop, price, label) SELECT (id % 3 + 1) * 10, x, label FROM t;
SELECT smote_into('sales', 'sales', 'label', 'smote', '{"if_exists": "append", "emit": "synthetic"}');
--> 20
SELECT count(*), max(id), min(label) FROM sales WHERE id > 40 AND doubled = 2 * price;
--> 20 | 60 | b
