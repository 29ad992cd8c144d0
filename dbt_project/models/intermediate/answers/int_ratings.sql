{{ config(materialized='view') }}

select
    dataset, question_id, generator, arm, sample, judge, mode, with_reference,
    rating, expected_rating, probabilities, label_mass,
    coalesce(is_self, false) as is_self,
    coalesce(counted, false) as counted,
    call_key, reasons,
    coalesce(digit_counted, false) as digit_counted
from {{ ref('stg_ratings') }}
left join {{ ref('int_panels') }} using (generator, judge)
