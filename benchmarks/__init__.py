"""Side-by-side timings of scifields and its peers."""
