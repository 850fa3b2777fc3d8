"""What `check`, `commits` and the review of a change share."""
