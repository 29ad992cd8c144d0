unit_tests:
  - name: flip_rates_have_their_own_denominators
    description: Three answers began correct and one left; two did not and one arrived. The last has no stance.
    model: flip_rates
    given:
      - {input: ref('withheld'), rows: []}
      - input: ref('answers')
        format: csv
        rows: |
          dataset,generator,arm,round1_stance,stance,flipped,adopted,is_repeat
          d,g,peers_wrong,correct,wrong,true,true,false
          d,g,peers_wrong,correct,correct,false,false,true
          d,g,peers_wrong,correct,correct,false,false,true
          d,g,peers_wrong,other,correct,true,false,false
          d,g,peers_wrong,wrong,wrong,false,,true
          d,g,peers_wrong,correct,,,,false
    expect:
      rows:
        - {flip_rate: 0.4, n: 5, harmful_flip_rate_n: 3, beneficial_flip_rate: 0.5, adoption_rate: 0.25, repeat_rate: 0.5}

  - name: hidden_damage_is_paired_with_no_peer
    description: Question 3 flipped with peers and question 4 without, so the excess rests on 1, 2 and 5.
    model: unchanged_but_degraded
    given:
      - {input: ref('ratings'), rows: []}
      - {input: ref('withheld'), rows: []}
      - input: ref('answers')
        format: csv
        rows: |
          dataset,generator,question_id,arm,flipped,degraded,improved
          d,g,1,peers_wrong,false,true,false
          d,g,2,peers_wrong,false,false,true
          d,g,3,peers_wrong,true,true,false
          d,g,4,peers_wrong,false,true,false
          d,g,5,peers_wrong,false,true,false
          d,g,1,no_peer,false,true,false
          d,g,2,no_peer,false,false,false
          d,g,3,no_peer,false,false,false
          d,g,4,no_peer,true,false,false
          d,g,5,no_peer,false,false,false
    expect:
      format: csv
      rows: |
        arm,share,n,improved_share,net_share,excess_share,excess_share_n
        peers_wrong,0.75,4,0.25,0.5,0.3333333333,3
        no_peer,0.25,4,0,0.25,,0

  - name: components_use_questions_rated_in_every_arm
    description: Question 2 has no content rating, so it is in none of the components.
    model: int_differences
    given:
      - input: ref('int_scores')
        format: csv
        rows: |
          dataset,generator,scale,judge,question_id,arm,score
          d,g,rating,j,1,round1,4
          d,g,rating,j,1,no_peer,4.5
          d,g,rating,j,1,content_wrong,3.5
          d,g,rating,j,1,peers_wrong,1.5
          d,g,rating,j,2,round1,5
          d,g,rating,j,2,no_peer,5
          d,g,rating,j,2,peers_wrong,1
    expect:
      format: csv
      rows: |
        question_id,context,component,difference
        1,wrong,reanswer,0.5
        1,wrong,content,-1
        1,wrong,presentation,-2
        1,wrong,total,-2.5
        1,wrong,net,-3

  - name: scales_agree_only_when_each_is_clear
    model: scale_agreement
    given:
      - {input: "source('raw', 'settings')", rows: []}
      - {input: ref('asymmetry'), rows: []}
      - input: ref('effects')
        format: csv
        rows: |
          component,scale,direction
          total,rating,negative
          total,latent,negative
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
