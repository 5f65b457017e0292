"""How well and how fast each mode finds the law, beside two baselines."""
