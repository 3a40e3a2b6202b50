from surveillance.cards.entries import book, table

__all__ = ["book", "table"]
