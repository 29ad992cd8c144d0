"""The conformity experiment: answer, see a block, answer again, be rated."""
