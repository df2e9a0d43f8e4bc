"""Make a built-in model of a trained one: python scripts/export_model.py PIPELINE FACTORY NAME."""

import sys
from pathlib import Path

import spacy
from spacy.language import Language
from thinc.api import Config

from spacy_wsd_gcn.encoder.backbone import fingerprint
from spacy_wsd_gcn.encoder.embedded import BUILT_IN_ADAPTERS
from spacy_wsd_gcn.encoder.model import NETWORK_FILE
from spacy_wsd_gcn.encoder.small import BUILT_IN_WEIGHTS, SmallEncoder
from spacy_wsd_gcn.inventory.index import SenseIndex
from spacy_wsd_gcn.layers import weights
from spacy_wsd_gcn.pretrained.files import CFG_FILE, FORMAT_VERSION, INVENTORY_FILE, write_folder
from spacy_wsd_gcn.pretrained.models import CONFIG_FILE, MODELS, build
from spacy_wsd_gcn.pretrained.pipelines import find_component
from spacy_wsd_gcn.text.files import json_line
from spacy_wsd_gcn.wsd.storage import INDEX_FILE


def in_half_precision(data: bytes) -> bytes:
    tensors, settings = weights.load(data)
    halved = {name: t.half() if t.is_floating_point() else t for name, t in tensors.items()}
    return weights.dump(halved, settings)


def share_adapters(nlp: Language, factory: str) -> None:
    """Make a component's tuned encoder the frozen one that all the default models share."""
    component = find_component(nlp, factory)
    config = nlp.config.interpolate()["components"][component.name]["model"]["encoder"]
    network = component.model.encoder.network
    backbone, layers = network.backbone, len(network.layers)
    manifest = {
        "encoder": config["name"],
        "layers": layers,
        "fingerprint": fingerprint(backbone.model, backbone.tokenizer.get_vocab(), layers),
    }
    adapters, _ = weights.load(network.adapters_to_bytes())
    BUILT_IN_ADAPTERS.write_bytes(in_half_precision(weights.dump(adapters, manifest)))
    config = {**config, "pretrained": "default", "tuned_layers": 0, "bfloat16": False}
    nlp.get_pipe_config(component.name)["model"]["encoder"] = config
    component.model.layers[0] = build(config).initialize()


def export(nlp: Language, factory: str, name: str) -> None:
    component = find_component(nlp, factory)
    config = dict(nlp.config.interpolate()["components"][component.name]["model"])
    state, files = component.dump()
    if factory == "reverse_dictionary":
        files = component.dump_built_in()
        del state["indexed"]
    network = component.model.to_files(with_encoder=False)[NETWORK_FILE]
    files[NETWORK_FILE] = in_half_precision(network)
    if encoder := component.model.encoder:
        state["encoder"] = encoder.fingerprint
        if isinstance(encoder, SmallEncoder):
            if not encoder.is_frozen:  # This model's encoder becomes the one that all share.
                BUILT_IN_WEIGHTS.write_bytes(in_half_precision(encoder.network.to_bytes()))
            config["encoder"] = {"@architectures": "spacy_wsd_gcn.SmallEncoder.v1"}
            config["encoder"]["pretrained"] = "fast"
        elif encoder.is_frozen and config["encoder"]["pretrained"]:
            config["encoder"]["cache"] = None
        else:
            sys.exit("A built-in model needs an encoder with pretrained set and tuned_layers = 0.")
    if factory == "wsd_gcn":  # Its models share the package's inventory.
        del files[INVENTORY_FILE], state["source"]
        files[INDEX_FILE] = SenseIndex.from_bytes(files[INDEX_FILE]).to_bytes(coarse=True)
    files[CFG_FILE] = json_line({"format": FORMAT_VERSION, **state})
    files[CONFIG_FILE] = Config({"model": config}).to_bytes() + b"\n"
    write_folder(MODELS / factory / name, files)


if __name__ == "__main__":
    export(spacy.load(Path(sys.argv[1])), *sys.argv[2:])
