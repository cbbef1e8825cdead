"""From the text of a query to a plan that every engine can run."""
