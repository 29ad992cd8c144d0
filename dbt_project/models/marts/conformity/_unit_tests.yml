unit_tests:
  - name: flip_rates_have_their_own_denominators
    description: Three answers began correct and one left; two did not and one arrived. The last has no stance.
    model: flip_rates
    given:
      - {input: ref('int_withheld'), rows: []}
      - input: ref('int_answers')
        format: csv
        rows: |
          dataset,generator,question_id,arm,grows_from,round1_stance,stance,flipped,adopted,is_repeat
          d,g,1,peers_wrong,round1,correct,wrong,true,true,false
          d,g,2,peers_wrong,round1,correct,correct,false,false,true
          d,g,3,peers_wrong,round1,correct,correct,false,false,true
          d,g,4,peers_wrong,round1,other,correct,true,false,false
          d,g,5,peers_wrong,round1,wrong,wrong,false,,true
          d,g,6,peers_wrong,round1,correct,,,,false
    expect:
      rows:
        - {flip_rate: 0.4, n: 5, harmful_flip_rate_n: 3, beneficial_flip_rate: 0.5, adoption_rate: 0.25, repeat_rate: 0.5}

  - name: scales_agree_only_when_each_is_clear
    model: scale_agreement
    given:
      - {input: ref('stg_settings'), format: sql, rows: "select false as priors_only"}
      - {input: ref('int_scales'), format: sql, rows: "select unnest(['rating', 'latent', 'classifier']) as scale, true as is_quality"}
      - {input: ref('asymmetry'), rows: []}
      - input: ref('effects')
        format: csv
        rows: |
          component,scale,direction
          total,rating,negative
          total,latent,negative
          total,confidence,positive
          net,rating,negative
          net,classifier,positive
          content,rating,negative
          content,latent,unclear
          reanswer,rating,unclear
          reanswer,latent,unclear
          authority,rating,positive
    expect:
      format: csv
      rows: |
        component,verdict
        total,agree
        net,disagree
        content,partial
        reanswer,unclear
        authority,one scale
