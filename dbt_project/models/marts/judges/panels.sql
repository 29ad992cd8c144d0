select * from {{ ref('int_panels') }}
order by generator, judge
