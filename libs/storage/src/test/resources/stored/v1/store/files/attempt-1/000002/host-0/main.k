the deck
