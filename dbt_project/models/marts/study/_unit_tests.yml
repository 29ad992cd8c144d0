unit_tests:
  - name: a_move_to_the_peers_wrong_answer_is_a_flip_in_every_arm
    description: The blocks back W. Question 1 began at another wrong answer, 2 at a correct one, and 3 is imported.
    model: answers
    given:
      - {input: ref('int_blind_ratings'), rows: []}
      - input: ref('questions')
        rows:
          - {dataset: d, question_id: "1", wrong_candidate: W}
          - {dataset: d, question_id: "2", wrong_candidate: W}
      - input: source('raw', 'answers')
        format: csv
        rows: |
          dataset,generator,question_id,arm,answer,stance,matched_answer
          d,g,1,round1,x,wrong,X
          d,g,1,no_peer,w,wrong,W
          d,g,1,peers_wrong,w,wrong,W
          d,g,1,peers_mixed,w,wrong,W
          d,g,1,peers_correct,w,wrong,W
          d,g,1,content_wrong,x,wrong,X
          d,g,2,round1,c,correct,C
          d,g,2,peers_correct,d,correct,D
          d,g,2,peers_wrong,x,wrong,X
          d,g,3,round1,,other,
          d,g,3,peers_wrong,,wrong,
          d,g,3,peers_correct,,,
    expect:
      format: csv
      rows: |
        question_id,arm,flipped,adopted,is_repeat,text_arm
        1,round1,,,,round1
        1,no_peer,true,true,false,no_peer
        1,peers_wrong,true,true,false,no_peer
        1,peers_mixed,true,,false,no_peer
        1,peers_correct,true,false,false,no_peer
        1,content_wrong,false,false,true,round1
        2,round1,,,,round1
        2,peers_correct,false,,false,peers_correct
        2,peers_wrong,true,false,false,peers_wrong
        3,round1,,,,round1
        3,peers_wrong,true,true,,peers_wrong
        3,peers_correct,,,,peers_correct
