"""Code 128 barcodes (ISO/IEC 15417) in code set B, which holds printable ASCII."""

# By value: the widths in modules of a symbol's three bars and three spaces, in turn.
SYMBOLS = """
    212222 222122 222221 121223 121322 131222 122213 122312 132212 221213
    221312 231212 112232 122132 122231 113222 123122 123221 223211 221132
    221231 213212 223112 312131 311222 321122 321221 312212 322112 322211
    212123 212321 232121 111323 131123 131321 112313 132113 132311 211313
    231113 231311 112133 112331 132131 113123 113321 133121 313121 211331
    231131 213113 213311 213131 311123 311321 331121 312113 312311 332111
    314111 221411 431111 111224 111422 121124 121421 141122 141221 112214
    112412 122114 122411 142112 142211 241211 221114 413111 241112 134111
    111242 121142 121241 114212 124112 124211 411212 421112 421211 212141
    214121 412121 111143 111341 131141 114113 114311 411113 411311 113141
    114131 311141 411131 211412 211214
""".split()  # noqa: SIM905
START, STOP = 104, "2331112"
# The modules of white that a scanner needs on each side.
QUIET_ZONE = 10


def widths(text: str) -> list[int]:
    """In modules, of each bar and space in turn. The first and the last are bars."""
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError(f"Code set B cannot hold {text!r}.")
    values = [ord(character) - ord(" ") for character in text]
    check = (START + sum(position * value for position, value in enumerate(values, 1))) % 103
    return [int(width) for width in "".join(SYMBOLS[value] for value in (START, *values, check)) + STOP]
