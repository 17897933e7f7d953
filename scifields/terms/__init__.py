"""Text to terms: words, their parts of speech, noun phrases, and counts of them."""
