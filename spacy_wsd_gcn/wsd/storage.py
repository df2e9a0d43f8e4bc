"""A component's state as named files, and the built-in models."""

import json
from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError
from thinc.util import get_torch_default_device

from ..errors import InputError
from ..formats.files import json_line, write_whole
from ..formats.inventories import dump_senses, read_senses
from ..lexicon.finder import Usage
from ..lexicon.inventory import Inventory, Sense
from .senses import SenseTable

FORMAT_VERSION = 1
DATA = Path(__file__).parent.parent / "data"
CFG_FILE, INVENTORY_FILE, NETWORK_FILE = "cfg", "inventory.jsonl", "network.safetensors"


def dump(table: SenseTable) -> dict[str, bytes]:
    state = {
        "format": FORMAT_VERSION,
        "forms": table.usage.forms,
        "compounds": sorted(table.usage.compounds),
        "stale": sorted(table.stale),
    }
    return {
        CFG_FILE: json_line(state),
        INVENTORY_FILE: dump_senses(table.inventory.values()),
        NETWORK_FILE: table.model.network.to_bytes(),
        **table.model.encoder.to_files(),
    }


def load(table: SenseTable, files: Mapping[str, bytes], source: str) -> None:
    """Restore the table and its model."""
    try:
        cfg = json.loads(files[CFG_FILE])
        if (version := cfg["format"]) > FORMAT_VERSION:
            raise InputError(
                f"{source} is in format {version}, and this release reads up to format "
                f"{FORMAT_VERSION}. Upgrade spacy_wsd_gcn."
            )
        lines = files[INVENTORY_FILE].splitlines()
        inventory = Inventory(Sense.from_dict(json.loads(line)) for line in lines)
        network = table.model.network
        network.from_bytes(files[NETWORK_FILE])
        network.to(get_torch_default_device())
        if len(inventory) != len(network.vectors):
            raise ValueError(f"{len(inventory)} senses, but {len(network.vectors)} sense vectors")
        table.model.encoder.from_files(files)
        table.usage = Usage(cfg["forms"], set(cfg["compounds"]))
        table.inventory, table.stale = inventory, set(cfg["stale"])
    except InputError:
        raise
    except (KeyError, ValueError, SafetensorError) as error:
        raise InputError(
            f"{source} is damaged or incomplete ({error!r}). Copy it again."
        ) from error


def read_folder(path: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}


def write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        with write_whole(path / name) as file:
            file.write(data)


def read_built_in(name: str) -> dict[str, bytes]:
    """A built-in model's files. They leave out the encoder, and share one inventory."""
    inventory = dump_senses(read_senses(DATA / "inventory"))
    return {**read_folder(DATA / name), INVENTORY_FILE: inventory}
