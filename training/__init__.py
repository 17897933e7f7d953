"""How the shipped tagger is trained and scored."""
