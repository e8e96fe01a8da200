import { expect, test } from 'vitest';
import { isReadOnlyQuery } from '../../src/effects/code/query.js';

const lines = (text) => text.trim().split('\n');

const READS = lines(String.raw`
select percentile_cont(0.5) within group (order by x) from t
select mode() within group (order by x desc), percentile_disc(array[0.5, 0.9]) within group (order by y) from t group by a
\copy (select a from t where b = 'x') to stdout with csv header
copy t (a, b) to stdout with (format csv, delimiter ',');
select distinct on (a) a, b->>'c', count(*) filter (where d) over (partition by a) from t
select extract(epoch from now() - a), a at time zone 'utc', b ilike any (array['a%']) from t
select substring(a from 1 for 3), trim(both from b), position('a' in c) from t
select * from t, lateral jsonb_array_elements(a) e order by 1 nulls last fetch first 5 rows only
select * from t tablesample system (1)
select a, sum(b) from t group by grouping sets ((a), ())
select group_concat(a separator ',') from t
select group_concat(distinct a order by a separator ', ') from t use index (i) group by b with rollup
select cast(a as unsigned), convert(b using utf8mb4), date_sub(now(), interval 1 day), @@version from t force index (i)
select * from t where match (a, b) against ('x' in boolean mode) limit 5, 10
select * exclude (a), count(*) from t group by all order by all
select * replace (lower(a) as a), try_cast(b as int) from 'a.parquet' using sample 10%
select arg_max(a, b), list(c) from read_csv('a.csv') qualify row_number() over (order by a) = 1
select a from t union all by name select a from u
select distinct top (5) a, datediff(day, a, getdate()) from t with (nolock)
select toStartOfDay(a), uniqExact(b) from t group by 1 format JSONEachRow
select json_extract(a, '$.b'), group_concat(c, ',') from t indexed by i where d glob 'a*'`);

const CHANGES = lines(String.raw`
select percentile_cont(0.5) within group (order by wipe(x)) from t
select wipe(1) within group (order by x) from t
\copy (delete from t returning *) to stdout
\copy (select wipe()) to stdout
\copy (select 1) to 'out.csv'
\copy (select 1) to program 'sh'
\copy t from stdin
copy (select 1) to stdout; drop table t
copy (select 1) to program 'sh'; copy (select 1) to stdout
select group_concat(wipe(a) separator ',') from t use index (i)
select * replace (wipe(a) as a) from t group by all
select * exclude (a) into u from t group by all`);

test('everyday reads of each dialect are reads', () => {
  expect(READS.filter((query) => !isReadOnlyQuery(query))).toEqual([]);
});

test('the same forms hide no change', () => {
  const inComment = 'select * exclude (b), 1 -- * exclude\n a, wipe()\nfrom t group by all';
  expect([...CHANGES, inComment].filter(isReadOnlyQuery)).toEqual([]);
});
