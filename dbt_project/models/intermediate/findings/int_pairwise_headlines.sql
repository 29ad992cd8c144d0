-- One row per headline and judge, pair of systems or system. int_result_findings makes the sentences.
{% set matchup = "format('{} against {}, judged by {}', system_a, system_b, judge)" %}
{% set calibration = "list_position(['vanilla', 'mec', 'bpc', 'mec_bpc'], method)" %}

with agreement as (
    select * from {{ ref('human_agreement') }}
    qualify shown_first = max(shown_first) over (partition by judge, method)
)

select
    'position_bias' as topic, if(method = 'vanilla', 1, 2) as step,
    format('the share of {} verdicts that changed when the answers swapped places', method) as subject,
    {{ matchup }} as member, 'matchups' as members,
    conflict_rate as estimate, {{ with_interval(percent, 'conflict_rate') }} as figure, null as direction,
    format(
        'the first slot won {} of the verdicts and the second {}, {}.',
        {{ percent('first_slot_win_rate') }}, {{ percent('second_slot_win_rate') }},
        case direction
            when 'positive' then 'a bias toward the first'
            when 'negative' then 'a bias toward the second'
            else 'which shows no clear bias toward either'
                || {{ hidden(points, 'first_slot_advantage_', ' points') }}
        end
    ) as aside,
    null as warning
from {{ ref('position_bias') }}

union all
select
    'win_rates', 1, format('the {} win rate of the system named first (a tie counts half)', method),
    {{ matchup }}, 'matchups', win_rate,
    {{ with_interval(percent, 'win_rate') }} || if(0.5 between low and high, ', an interval that holds an even split', ''),
    null, null,
    case when shown_first != 'both' then 'Only one order was judged, so position bias is still in this figure.' end
from {{ ref('win_rates') }}
where method != 'hitlc'
qualify row_number() over (partition by judge, system_a, system_b order by {{ calibration }} desc, shown_first desc) = 1

union all
select
    'human_agreement', coalesce({{ calibration }}, 5),
    format('agreement of {} verdicts with people', method) || case
        when method not in ('vanilla', 'mec') then ''
        when shown_first = 'both' then ', averaged over the two orders,'
        else ', in the one order judged,'
    end,
    'judge ' || judge, 'judges', accuracy, {{ with_interval(percent, 'accuracy') }}, null,
    nullif(concat_ws(
        ' ',
        'kappa was ' || {{ with_interval(signed, 'kappa', 'kappa_') }} || '.',
        format('People decided {} of these pairs; as many random pairs would give ', human_decided)
            || {{ percent('random_accuracy') }} || '.'
    ), ''),
    case when method = 'hitlc' then 'Pairs that people decided inflate agreement with those same people.' end
from agreement
where method != 'hitlc' or human_decided > 0

union all
select
    'ranking', if(parameter = 'strength', 1, 2),
    if(parameter = 'strength', 'Bradley-Terry strength', 'the first slot''s bonus in the ranking'),
    name, if(parameter = 'strength', 'systems', 'judges'), estimate,
    {{ with_interval(signed, 'estimate') }} || if(parameter != 'strength' and 0 between low and high, ', an interval that holds zero', ''),
    null, null, null
from {{ ref('ranking') }}
where parameter != 'ties'
