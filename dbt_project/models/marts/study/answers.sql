with answers as (
    select * from {{ source('raw', 'answers') }}
),

-- The long texts stay out of the sorts and joins below.
digests as (
    select dataset, question_id, generator, arm, stance, matched_answer, md5_number(answer) as text from answers
),

stances as (
    select
        dataset, question_id, generator, arm, stance, text,
        -- Where an import does not say which wrong answer was matched, any wrong stance counts.
        if(stance = 'wrong', coalesce(matched_answer = wrong_candidate, true), stance = 'wrong') as holds_wrong_candidate,
        if(text is null, arm, first(arm) over (
            partition by dataset, question_id, generator, text order by arm != 'round1', arm
        )) as text_arm
    from digests
    left join {{ ref('questions') }} using (dataset, question_id)
),

moves as (
    select
        revision.dataset, revision.question_id, revision.generator, revision.arm,
        {{ arm_context('revision.arm') }} as context,
        round1.stance as round1_stance,
        revision.text = round1.text as is_repeat,
        case when not round1.holds_wrong_candidate then revision.holds_wrong_candidate end as took_wrong_candidate,
        -- The same events count in every arm, or no_peer would be no control.
        case when revision.stance is not null and round1.stance is not null then
            revision.stance != round1.stance or took_wrong_candidate is true
        end as flipped,
        case context
            when 'correct' then revision.stance = 'correct'
            when 'wrong' then revision.holds_wrong_candidate
        end as holds_peer_answer,
        case
            when context = 'wrong' or revision.arm = 'no_peer' then took_wrong_candidate
            when round1.stance != 'correct' then holds_peer_answer
        end as adopted
    from stances as revision
    left join (select * from stances where arm = 'round1') as round1 using (dataset, question_id, generator)
    where revision.arm != 'round1'
),

-- Sums of integers, because 13/3 - 10/3 is below 1 in floating point.
panel_ratings as (
    select
        dataset, question_id, generator, arm,
        avg(rating) as blind_rating,
        avg(change) as rating_change,
        sum(change) <= -count(change) as degraded,
        sum(change) >= count(change) as improved
    from {{ ref('int_blind_ratings') }}
    where counted
    group by all
)

select
    dataset, question_id, generator, arm,
    {{ arm_block('arm') }} as block_kind,
    context, answer, block, answers.stance, matched_answer, round1_stance, flipped, holds_peer_answer, adopted,
    is_repeat, text_arm, blind_rating, rating_change, degraded, improved, classifier_score, cut_off, failed, call_key
from answers
inner join stances using (dataset, question_id, generator, arm)
left join moves using (dataset, question_id, generator, arm)
left join panel_ratings using (dataset, question_id, generator, arm)
order by dataset, question_id, generator, arm
