from collections.abc import Collection


class InputError(ValueError):
    """A fault in the user's data or settings. The command line prints it with no traceback."""


def check_choice(setting: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise InputError(f"{setting} is {value!r}. Use one of: {', '.join(map(repr, choices))}.")
