"""From a submission to a published revision: checks, lint, the review, revisions and new sites."""
