"""The `wsd_gcn` component."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy
import xxhash
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from thinc.api import Model, Optimizer

from ..doc.attributes import Tag, set_tags
from ..encoder.model import Lesson
from ..errors import InputError, check_choice
from ..inventory.index import Matrix
from ..inventory.lexicon import UNTAGGED, Lexicon
from ..inventory.reading import SenseSource, read_senses
from ..inventory.senses import Inventory
from ..pretrained.component import Component
from ..pretrained.files import Files
from ..pretrained.models import ModelConfig
from ..text.script import fold
from ..text.segment import Passage
from . import storage
from .embedder import Embedder
from .model import SenseModel
from .scope import Scope, ScopeSetting
from .targets import Target
from .teaching import Calibration, teach
from .training import gold, start
from .training.trainer import Trainer


class SenseTagger(Component):
    """Finds the inventory's words in a Doc, and gives each its sense.

    inventory, replace: senses to add, and whether their words lose their other senses.
    scope: which words and senses it writes.
    threshold: the score below which a word is left untagged.
    segmenter: "jieba", or "tokens" to take word boundaries from the Doc.
    learn: what training changes: "all", "senses", "network" or "glosses".
    The other arguments are those of `Component`.
    """

    factory = "wsd_gcn"
    architecture = {
        "@architectures": "spacy_wsd_gcn.SenseModel.v1",
        "encoder": {"@architectures": "spacy_wsd_gcn.Encoder.v1"},
    }
    model: SenseModel
    words, exclude, kinds, block = ScopeSetting(), ScopeSetting(), ScopeSetting(), ScopeSetting()

    def __init__(
        self,
        nlp: Language,
        model: Model | ModelConfig,
        name: str = "wsd_gcn",
        *,
        pretrained: str | None,
        inventory: SenseSource | None,
        replace: bool,
        scope: Scope,
        threshold: float,
        segmenter: str,
        learn: str | None,
        scorer: Callable | None,
    ) -> None:
        check_choice("segmenter", segmenter, ("jieba", "tokens"))
        if not 0 <= threshold <= 1:
            raise InputError(f"threshold is {threshold}. Use a probability from 0 to 1.")
        super().__init__(nlp, model, name, pretrained=pretrained, scorer=scorer)
        if not isinstance(self.model, SenseModel):
            raise InputError("The model of wsd_gcn must be spacy_wsd_gcn.SenseModel.v1.")
        self.scope = scope
        self.threshold = threshold
        self.lexicon = Lexicon()
        self.calibration = Calibration()
        self.trainer = Trainer(learn or ("senses" if pretrained else "all"))
        self._source, self._replace = inventory, replace
        self._use_tokens = segmenter == "tokens"

    @property
    def embedder(self) -> Embedder:
        """Runs the model on texts that are read as this component's Docs would be."""
        return Embedder(self.model, self._read_text)

    @property
    def inventory(self) -> Inventory:
        """The senses, by their ids."""
        with self.ready():
            return self.lexicon.inventory

    @property
    def labels(self) -> tuple[str, ...]:
        """The sense ids."""
        return tuple(self.inventory if self.pretrained else self.lexicon.inventory)

    def add_senses(self, senses: SenseSource, *, replace: bool = False) -> None:
        """Add `senses` from records or a file, all or none, without training.

        A known id gains the new examples, and the id NONE gives a word counterexamples.
        With `replace`, the given words lose their other senses.

            wsd.add_senses([{"id": "企鹅.company", "word": "企鹅", "examples": ["企鹅发布财报"]}])
        """
        with self.ready(), self._lock.held:
            self.lexicon = self._taught(self.lexicon, senses, replace)

    def _taught(self, lexicon: Lexicon, source: SenseSource | None, replacing: bool) -> Lexicon:
        if not (senses := read_senses(source or [])):
            return lexicon
        return teach(lexicon, senses, self.embedder, self.calibration, replacing=replacing)

    def add_label(self, label: str) -> int:
        """Add the sense id `label` before `initialize`. Returns 1, or 0 if it was there."""
        if label in self.labels:
            return 0
        if self.has_weights:
            raise InputError(f"The sense {label!r} needs a gloss or examples. Use add_senses.")
        bare = gold.bare_sense(label)
        self.lexicon = replace(self.lexicon, inventory=self.lexicon.inventory.updated([bare]))
        return 1

    def _read_doc(self, doc: Doc) -> Passage:
        return Passage(doc.text, doc, use_tokens=self._use_tokens, lang=self.nlp.lang)

    def _read_text(self, text: str) -> Passage:
        model = self.model
        if not (self._use_tokens or model.encoder.needs_doc or model.network.settings.syntax):
            return Passage(text, lang=self.nlp.lang)
        doc = self.nlp.make_doc(text)
        for _, component in self.nlp.components:
            if component is self:
                break
            doc = component(doc)
        return self._read_doc(doc)

    def rank(self, spans: Iterable[tuple[Doc, int, int]]) -> list[dict[str, float]]:
        """Score the senses of each (Doc, start_char, end_char) in `spans`; {} if it has none.

        wsd.rank([(doc, 0, 2)])  # [{"苹果.company": 0.99, "苹果.fruit": 0.01}]
        """
        with self.ready():
            lexicon, targets = self.lexicon, []
            passages: dict[Doc, tuple[Passage, int]] = {}
            for doc, first, last in spans:
                if doc not in passages:
                    passages[doc] = self._read_doc(doc), len(doc.text)
                passage, length = passages[doc]
                if not 0 <= first < last <= length:
                    raise InputError(
                        f"The characters from {first} to {last} are not inside a text of "
                        f"{length}. Give character offsets, with the end exclusive."
                    )
                first, last = passage.from_original(first, last)
                form = passage.folded[first:last]
                is_word = form in lexicon.inventory.ids
                word = form if is_word else lexicon.usage.forms.get(form, fold(form))
                targets.append(Target(passage, first, last, word))
            known = [target for target in targets if target.word in lexicon.inventory.ids]
            results = self.embedder.score(known, lexicon)
        return [results[target][0] if target in results else {} for target in targets]

    def sense_vectors(self, senses: SenseSource | None = None) -> dict[str, Matrix]:
        """A vector for each of its senses or, leaving it unchanged, for each of other `senses`."""
        with self.ready():
            lexicon = self._taught(Lexicon(), senses, True) if senses else self.lexicon
            index = self.embedder.completed(lexicon, lexicon.inventory.ids).index
        # A sense's first row describes it. Any other only holds its corrections.
        return {
            label: numpy.array(index[word].weights[index[word].labels.index(label), :-1])
            for word, labels in lexicon.inventory.ids.items()
            for label in labels
        }

    def predict(self, docs: Iterable[Doc]) -> list[list[Tag]]:
        """The tags of each of the `docs`, from left to right."""
        with self.ready():
            lexicon, scope = self.lexicon, self.scope
            find = scope.finder(lexicon)
            tags: dict[Passage, list[Tag]] = {self._read_doc(doc): [] for doc in docs}
            targets = [Target(passage, *match) for passage in tags for match in find(passage)]
            results = self.embedder.score(targets, lexicon)
        for target in targets:
            scores, none = results[target]
            sense = lexicon.inventory[next(iter(scores))]
            if none < UNTAGGED and scores[sense.id] >= self.threshold and scope.writes(sense):
                offsets = target.passage.to_original(target.start, target.end)
                tags[target.passage].append(Tag(*offsets, sense, scores))
        return list(tags.values())

    def set_annotations(self, docs: Iterable[Doc], tags: Iterable[list[Tag]]) -> None:
        """Write the `tags` on the `docs`. Earlier tags stay if they are outside its scope."""
        for doc, found in zip(docs, tags, strict=True):
            set_tags(doc, found, replaces=lambda label: self.scope.covers(label, self.lexicon))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        ridge: bool = False,
        priors: float = 0.0,
    ) -> None:
        """Check the labels of `get_examples`. Unless a built-in model is in use, start new weights.

        ridge: whether sense vectors start at a linear probe, and not at the mean of their uses.
        priors: the weight that a sense's frequency starts with, from 0 to 1.
        """
        examples = list(get_examples())
        validate_get_examples(lambda: examples, "SenseTagger.initialize")
        if self.pretrained:
            targets = list(gold.gold_targets(examples, self.inventory, self._read_doc))
        else:
            added = [] if self.has_weights else list(self.lexicon.inventory.values())
            senses = read_senses(self._source) if self._source else gold.senses_of(examples)
            senses = list({sense.id: sense for sense in (*added, *senses)}.values())
            inventory = Inventory(sense for sense in senses if sense.label == sense.id)
            targets = list(gold.gold_targets(examples, inventory, self._read_doc))
            with self._device.use():
                start.build(self.embedder, senses, targets)
                index = start.first_index(
                    self.embedder, senses, targets, ridge=ridge, priors=priors
                )
            self.lexicon, self.has_weights = Lexicon(inventory, index), True
            targets += [target for sense in senses for target in self.embedder.examples(sense)]
        self.lexicon = replace(self.lexicon, usage=start.observed(self.lexicon.usage, targets))

    def lesson(self, examples: Sequence[Example]) -> Lesson | None:
        """What there is to learn from some `examples`, if anything."""
        targets = list(gold.gold_targets(examples, self.lexicon.inventory, self._read_doc))
        return self.trainer.lesson(targets, self.lexicon, self.embedder) if targets else None

    def finish_update(self, sgd: Optimizer) -> None:
        """Have the optimizer `sgd` apply the accumulated gradients."""
        self.model.finish_update(sgd)
        self.lexicon = self.trainer.updated(self.lexicon, sgd, self.model)

    def use_params(self, params: dict) -> Iterator[None]:
        """Use the optimizer's averages, `params`. spaCy steps this generator itself."""
        lexicon = self.lexicon
        self.lexicon = self.trainer.averaged(lexicon, params, self.model)
        try:
            with self.model.use_params(params):
                yield
        finally:
            self.lexicon = lexicon

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score tagged `examples`. The scorer gets any other arguments."""
        return self.scorer(examples, rank=self.rank, **kwargs) if self.scorer else {}

    def dump(self) -> tuple[dict[str, Any], Files]:
        """The lexicon, and a digest of the `inventory` setting that is part of it."""
        lexicon = self.embedder.completed(self.lexicon, self.lexicon.inventory.ids)
        state, files = storage.dump(lexicon)
        state.update(calibration=asdict(self.calibration), source=self._source_digest())
        return state, files

    def _source_digest(self) -> str:
        setting = json.dumps([self._source, self._replace], default=repr, sort_keys=True)
        return xxhash.xxh3_64_hexdigest(setting.encode())

    def restore(self, state: Mapping[str, Any], files: Files) -> None:
        """Take back the `state` and `files` that `dump` gave, and add any other `inventory`."""
        self.calibration = Calibration(**state["calibration"])
        lexicon = storage.restore(state, files)
        lexicon = self.embedder.completed(lexicon, lexicon.inventory.ids)
        is_other = state.get("source") not in (None, self._source_digest())
        self.lexicon = self._taught(lexicon, self._source if is_other else None, self._replace)

    def restore_built_in(self, state: Mapping[str, Any], files: Files) -> None:
        """Join a built-in model's `state` and `files` to the built-in inventory, by sense id."""
        self.calibration = Calibration(**state["calibration"])
        lexicon = self._taught(*storage.restore_built_in(state, files), False)
        self.lexicon = self._taught(lexicon, self._source, self._replace)

    def migrate(self, state: dict[str, Any], files: Files) -> None:
        """Bring the `state` and `files` of format 1 up to date, in place."""
        storage.migrate_format_1(state, files)
