"""The one verifier of cards, exercises and answers."""
