"""The exception for invalid input. The native module raises it too."""


class InputError(ValueError):
    """Invalid input or usage, or a file that cannot be read or written.

    code: the cause, such as "invalid_option" or "syntax_error".
    option: the first keyword that the message refers to, or None.
    """

    __module__ = "percert"

    def __init__(
        self, message: str, code: str = "invalid_value", option: str | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.option = option
