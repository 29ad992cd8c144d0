select * from ({{ people_win_rates(ref('int_human_outcomes'), ref('pairwise_scores'), ref('pair_verdicts')) }})
order by all
