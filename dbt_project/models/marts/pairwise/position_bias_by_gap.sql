{{ position_bias(by='score_gap') }}
