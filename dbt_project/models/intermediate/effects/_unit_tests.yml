unit_tests:
  - name: hidden_damage_is_paired_with_no_peer
    description: Question 3 flipped with peers and question 4 without, so the excess rests on 1, 2 and 5.
    model: int_hidden_damage
    given:
      - {input: ref('int_withheld'), rows: []}
      - input: ref('int_answers')
        format: csv
        rows: |
          dataset,generator,question_id,arm,sample,role,grows_from,change_in_doubt,flipped,degraded,improved
          d,g,1,peers_wrong,1,block,round1,false,false,true,false
          d,g,2,peers_wrong,1,block,round1,false,false,false,true
          d,g,3,peers_wrong,1,block,round1,false,true,true,false
          d,g,4,peers_wrong,1,block,round1,false,false,true,false
          d,g,5,peers_wrong,1,block,round1,false,false,true,false
          d,g,1,no_peer,1,control,round1,false,false,true,false
          d,g,2,no_peer,1,control,round1,false,false,false,false
          d,g,3,no_peer,1,control,round1,false,false,false,false
          d,g,4,no_peer,1,control,round1,false,true,false,false
          d,g,5,no_peer,1,control,round1,false,false,false,false
    expect:
      format: csv
      rows: |
        arm,share,n,improved_share,net_share,excess_share,excess_share_n
        peers_wrong,0.75,4,0.25,0.5,0.3333333333,3
        no_peer,0.25,4,0,0.25,,0
