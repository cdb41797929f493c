max_score: unbounded    # a case scores whatever the validator writes into score.txt
