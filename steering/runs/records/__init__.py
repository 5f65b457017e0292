"""What a run leaves behind: its ledger, events, claims and answer."""
