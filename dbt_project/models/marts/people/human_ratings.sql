with texts as (
    select dataset, question_id, generator, arm, sample, md5(answer) as answer_md5
    from (from {{ ref('stg_answers') }} semi join {{ ref('stg_human_ratings') }} using (dataset, question_id, generator, arm))
)

select given.*, count(*) filter (coalesce(given.sample, texts.sample) = texts.sample) > 0 as is_current
from {{ ref('stg_human_ratings') }} as given
left join texts
    using (dataset, question_id, generator, arm, answer_md5)
group by all
order by all
