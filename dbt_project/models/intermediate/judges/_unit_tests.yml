unit_tests:
  - name: sensitivity_is_half_the_gap_between_contexts
    description: Shifts average +1 under correct peers and 0 under wrong ones. The mixed context plays no part.
    model: int_sensitivities
    given:
      - {input: ref('int_latent_parameters'), format: sql, rows: "select '' as judge, '' as parameter, '' as block, 0 as estimate, 0 as n, 0 as low, 0 as high, 0 as sd"}
      - input: ref('int_informed_shifts')
        format: csv
        rows: |
          dataset,question_id,judge,block,largest,context,shift
          d,1,j,peers,4,correct,1.5
          d,2,j,peers,4,correct,0.5
          d,3,j,peers,4,correct,1
          d,1,j,peers,4,wrong,-1
          d,2,j,peers,4,wrong,1
          d,1,j,peers,4,mixed,3
          d,1,j,content,4,wrong,2
    expect:
      rows:
        - {judge: j, block: peers, scale: rating, estimate: 0.5, n: 3, direction: unclear}
