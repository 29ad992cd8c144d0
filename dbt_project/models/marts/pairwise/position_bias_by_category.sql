{{ position_bias(by='category') }}
