"""The `spacy-wsd` command."""

import sys
import warnings

import typer

from ..errors import InputError
from . import benchmark, convert, evaluate, lookup, serve, tag, train

app = typer.Typer(
    help="Chinese word sense disambiguation for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    tag.tag,
    convert.convert,
    train.train,
    evaluate.evaluate,
    serve.serve,
    lookup.lookup,
    benchmark.benchmark,
):
    app.command()(command)

_EXTRAS = {"fastapi": "serve", "uvicorn": "serve", "ray": "ray", "pyarrow": "ray"}


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        app(prog_name="spacy-wsd")
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        extra = _EXTRAS[error.name]
        sys.exit(f'Error: this needs {error.name}. In the project: pip install ".[{extra}]"')
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
