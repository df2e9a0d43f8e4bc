"""Loading a model for a long job over the corpora."""

from spacy.language import Language

from spacy_wsd_gcn.bulk.loading import PipelineSpec
from spacy_wsd_gcn.pretrained.pipelines import blank_pipeline

CACHE = "training/cache.sqlite"


def load(model: str, factory: str = "wsd_gcn") -> Language:
    """A `model` that, if it is "default", encodes each text once however often it is asked."""
    if model != "default":
        return PipelineSpec(model).load()
    nlp = blank_pipeline()
    with nlp.add_pipe(factory, config={"model": {"encoder": {"cache": CACHE}}}).ready():
        return nlp
