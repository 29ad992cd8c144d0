{{ position_bias() }}
