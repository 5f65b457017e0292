"""The hash chain of everything that was asked, shown, answered and granted."""
