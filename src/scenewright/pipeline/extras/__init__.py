"""Commands that we serve on top of Pipeline's own."""
