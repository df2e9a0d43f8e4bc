"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[
    str, Option("--model", "-m", help="default, fast, or a spaCy pipeline's name or folder.")
]
Inventory = Annotated[
    Path | None, Option("--inventory", "-i", help="Senses to add: JSON Lines, CSV, TSV or xlsx.")
]
Replace = Annotated[
    bool, Option("--replace", help="The inventory's words lose their other senses.")
]
Threshold = Annotated[
    float | None, Option(min=0, max=1, help="Leave a word untagged if its best score is lower.")
]
AsIs = Annotated[bool, Option("--as-is", help="Do not add wsd_gcn to a pipeline that lacks it.")]
Encoder = Annotated[str | None, Option(help="The encoder's Hugging Face name, or its folder.")]
GpuId = Annotated[int, Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
Key = Annotated[Path | None, Option(help="The answer key of a lexical-sample XML file.")]
