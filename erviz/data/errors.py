"""The one error that users' input may cause, and messages that carry their cure."""

from collections.abc import Mapping


class InputError(ValueError):
    """Input that erviz cannot use. The message gives the place, the fault and the cure.

    Where an option is the cure, the message is an `Advice`.
    """


class Advice(str):
    """An error's message, a note or a warning, with the `option` that cures it and maybe a `value`.

    As text it ends on the command line's flag. A page names its own control with `worded`.

    Examples
    --------
    >>> advice = Advice("Run longer.", "effort", 4)
    >>> print(advice)
    Run longer (--effort 4).
    >>> worded(advice, {"effort": "“Run 4× longer”"})
    'Run longer (“Run 4× longer”).'
    >>> worded(InputError(advice), {})
    'Run longer.'
    """

    sentence: str
    option: str
    value: object

    def __new__(cls, sentence: str, option: str, value: object = None) -> "Advice":
        flag = f"--{option.replace('_', '-')}" + ("" if value is None else f" {value!r}")
        advice = super().__new__(cls, _ending_on(sentence, flag))
        advice.sentence, advice.option, advice.value = sentence, option, value
        return advice

    def __getnewargs__(self) -> tuple:
        return self.sentence, self.option, self.value


def option_of(message: str | Exception) -> str | None:
    """The option that cures a message or an error, if one does."""
    advice = _advice(message)
    return advice and advice.option


def worded(message: str | Exception, controls: Mapping[str, str]) -> str:
    """A message for a reader who has these `controls`, by option, in place of flags."""
    if (advice := _advice(message)) is None:
        return str(message)
    control = controls.get(advice.option)
    return _ending_on(advice.sentence, control) if control else advice.sentence


def _advice(message: str | Exception) -> Advice | None:
    text = next(iter(message.args), None) if isinstance(message, Exception) else message
    return text if isinstance(text, Advice) else None


def _ending_on(sentence: str, cure: str) -> str:
    return f"{sentence.removesuffix('.')} ({cure})."
