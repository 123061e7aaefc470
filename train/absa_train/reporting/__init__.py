"""Tables, plots and pages of scores and explanations."""
