"""The one exception that commands report without a traceback."""


class Refusal(Exception):
    """Something the user can put right. The message names the cause and what to do."""
