def fields(text: str, separator: str, cells: bytearray, walls: bytearray, /) -> bool: ...
def lines(
    text: str,
    start: int,
    stop: int,
    separator: str,
    labels: int,
    width: int,
    cells: bytearray,
    walls: bytearray,
    /,
) -> tuple[int, int]: ...
def grid(text: str, start: int, /) -> tuple[bytearray, int, int, int] | None: ...
