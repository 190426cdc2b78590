-- Rules and limits of types that only PostgreSQL has.
BEGIN;
SELECT no_plan();

CREATE TABLE distant AS
SELECT (timestamp '30000-01-01' + i * i * interval '977 seconds')::timestamp(0) AS at, i % 5 = 0 AS label
FROM generate_series(1, 100) AS i;
SELECT is(count(*) FILTER (WHERE extract(microseconds FROM at) % 1000000 <> 0), 0::bigint,
          'a timestamp(0) of the year 30000 gets no fractions of a second')
FROM (SELECT at FROM smote(NULL::distant, 'label')
      UNION ALL SELECT at FROM gaussian_smote(NULL::distant, 'label')
      UNION ALL SELECT at FROM gaussian_smote(NULL::distant, 'label', rules => 'none')
      UNION ALL SELECT at FROM synthesize(NULL::distant, 'label')) AS made;

CREATE TABLE brim AS
SELECT (32767 - i * i)::int2 AS small, (99.99 - i / 7.0)::numeric(4, 2) AS rate,
       (CASE WHEN i % 4 = 0 THEN 999999999999999.9999 ELSE i * 9e12 END)::numeric(19, 4) AS vast,
       i <= 30 AS label
FROM generate_series(0, 100) AS i;
CREATE TABLE refilled (LIKE brim);
SELECT lives_ok(format('INSERT INTO refilled SELECT * FROM %s(NULL::brim, ''label'', rules => %L, '
                       'counts => ''{"true": 500}'', emit => ''synthetic'')', method, rules),
                format('%s stays within the types, with rules %s', method, rules))
FROM unnest('{smote,gaussian_smote}'::text[]) AS method, unnest('{all,none}'::text[]) AS rules;

CREATE TABLE embedded AS
SELECT ARRAY[sin(i) * cos(i * i), cos(i) * cos(i * i), sin(i * i)]::float4[] AS embedding,
       i % 5 = 0 AS label
FROM generate_series(1, 200) AS i;
SELECT is(rule, 'embedding has length 1', 'an array of length 1 is noticed')
FROM (SELECT max(rule) AS rule FROM smote_rules('embedded') WHERE kind = 'unit length') AS found;
SELECT ok(max(abs(e[1] ^ 2 + e[2] ^ 2 + e[3] ^ 2 - 1)) < 1e-6 AND count(DISTINCT e) = 120,
          'new arrays have length 1')
FROM (SELECT embedding AS e FROM smote(NULL::embedded, 'label', emit => 'synthetic')) AS made;

CREATE TABLE calls AS
SELECT began, lasted, began + lasted AS ended, (i * i % 97 * 0.25)::numeric::money AS charge,
       i % 5 = 0 AS label
FROM generate_series(1, 200) AS i,
     LATERAL (SELECT timestamp '2024-01-01' + i * i * i % 9973 * interval '7 seconds',
                     (i * i % 601 + 1) * interval '1 second') AS times (began, lasted);
SELECT is(count(*) FILTER (WHERE ended = began + lasted AND charge::numeric % 0.25 = 0
                                 AND date_trunc('second', lasted) = lasted), 120::bigint,
          'timestamps, intervals and money keep their rules')
FROM smote(NULL::calls, 'label', emit => 'synthetic');

SELECT * FROM finish();
ROLLBACK;
