select
    dataset, question_id, generator, arm, sample,
    block_kind, context, answer, block, stance, matched_answer, round1_stance, flipped, holds_peer_answer, adopted,
    is_repeat, text_arm, blind_rating, rating_change, degraded, improved, classifier_score, cut_off, failed, call_key
from {{ ref('int_answers') }}
inner join (select * exclude (cut_off, failed) from {{ ref('stg_answers') }}) using (dataset, question_id, generator, arm, sample)
order by dataset, question_id, generator, arm, sample
