from tables.ratings.entries import book, cash, identity, play

__all__ = ["book", "cash", "identity", "play"]
