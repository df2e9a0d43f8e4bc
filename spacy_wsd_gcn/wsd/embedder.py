"""From uses, examples and glosses to vectors, and from vectors to scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy
import torch
from spacy.util import minibatch
from thinc.api import to_numpy
from tqdm import tqdm

from ..encoder.base import Reading
from ..inventory.index import Matrix, Origin, Rows, SenseIndex
from ..inventory.lexicon import Lexicon
from ..inventory.senses import Sense, locate
from ..text.script import fold
from ..text.segment import Passage
from .candidates import Candidates
from .model import SenseModel
from .targets import Target

_WORDS_PER_BATCH = 32
_SMALLEST_CHANCE = 1e-30


@dataclass(frozen=True)
class Embedder:
    """Runs a `model`. It holds no state, and `read` makes a passage as the pipeline would."""

    model: SenseModel
    read: Callable[[str], Passage]

    def examples(self, sense: Sense) -> list[Target]:
        """The examples of a `sense`, labelled."""
        targets, word = [], fold(sense.word)
        for example in sense.examples:
            text, start, end = locate(sense.word, example)
            passage = self.read(text)
            targets.append(Target(passage, *passage.from_original(start, end), word, sense.label))
        return targets

    def glosses(self, senses: Iterable[Sense]) -> list[Target]:
        """The gloss of each of the `senses` that has one, as a text that starts with its word."""
        return [
            replace(self.alone(s.word, f"：{s.gloss}"), label=s.label, is_gloss=True)
            for s in senses
            if s.gloss
        ]

    def alone(self, word: str, rest: str = "") -> Target:
        """A `word` at the start of a text, with nothing else or with the `rest`."""
        passage = self.read(word + rest)
        return Target(passage, *passage.from_original(0, len(word)), fold(word))

    def points(self, targets: Sequence[Target]) -> dict[Target, Matrix]:
        """The vector of each of the `targets`."""
        points: dict[Target, Matrix] = {}
        for batch, views in self.model.embed(targets):
            points.update(zip(batch, views.mean(1).cpu().numpy(), strict=True))
        return points

    @torch.no_grad()
    def compose(self, points: dict[Target, Matrix], origin: Origin) -> Rows:
        """A row of some `origin` for each label among one word's `points`."""
        network = self.model.network
        labels = list(dict.fromkeys(target.label for target in points))
        sums = numpy.zeros((2, len(labels), network.settings.width), numpy.float32)
        counts = numpy.zeros(len(labels), numpy.int64)
        for target, point in points.items():
            sums[int(target.is_gloss), row := labels.index(target.label)] += point
            counts[row] += not target.is_gloss
        parts = (torch.from_numpy(a).to(network.trust.device) for a in (sums[0], counts, sums[1]))
        return Rows.of(labels, origin, network.compose(*parts).cpu().numpy())

    def by_word(
        self, words: Sequence[str], get_targets: Callable[[str], list[Target]]
    ) -> Iterator[tuple[str, dict[Target, Matrix]]]:
        """Yield each of the `words` with the points of the targets that `get_targets` gives it."""
        with tqdm(desc="Sense vectors", total=len(words), delay=3, leave=False) as bar:
            for group in minibatch(words, _WORDS_PER_BATCH):
                targets = {word: get_targets(word) for word in group}
                points = self.points([target for own in targets.values() for target in own])
                for word, own in targets.items():
                    yield word, {target: points[target] for target in own}
                bar.update(len(group))

    def describe(self, senses: Sequence[Sense]) -> list[Target]:
        """The examples and glosses of some `senses`."""
        return [*(t for sense in senses for t in self.examples(sense)), *self.glosses(senses)]

    def completed(self, lexicon: Lexicon, words: Iterable[str]) -> Lexicon:
        """The `lexicon`, with rows composed for those of the `words` that have none."""
        if not (missing := sorted({word for word in words if word not in lexicon.index})):
            return lexicon
        index = SenseIndex(lexicon.index)
        inventory = lexicon.inventory
        for word, points in self.by_word(missing, lambda w: self.describe(inventory.senses_of(w))):
            index[word] = self.compose(points, Origin.TRAINED)
        return replace(lexicon, index=index)

    def score(
        self, targets: Sequence[Target], lexicon: Lexicon
    ) -> dict[Target, tuple[dict[str, float], float]]:
        """For each of the `targets`, its senses' scores and the chance that it has none."""
        lexicon = self.completed(lexicon, (target.word for target in targets))
        results, open_targets = {}, {}
        for target in targets:
            if len(lexicon.index[target.word].labels) > 1:
                open_targets[self._apart(target, lexicon)] = target
            else:
                results[target] = lexicon.weigh(target.word, target.word, [1.0], 0.0)
        for read, chances, doubt in self._chances(list(open_targets), lexicon.index):
            target = open_targets[read]
            spelling = target.passage.spelling[target.start : target.end]
            results[target] = lexicon.weigh(target.word, spelling, chances, doubt)
        return results

    def _apart(self, target: Target, lexicon: Lexicon) -> Target:
        """A name that recurs is read by itself: the encoder gives nearby uses much the same vector,
        so eating an apple would make 苹果公司 the fruit. For all words, this would be slow."""
        if len(target.word) < 2 or not (context := target.own_context()):
            return target
        if all(
            sense.kind in ("", "function") for sense in lexicon.inventory.senses_of(target.word)
        ):
            return target
        first, last = context
        passage = self.read(target.passage.spelling[first:last])
        start, end = passage.from_original(target.start - first, target.end - first)
        return replace(target, passage=passage, start=start, end=end)

    @torch.inference_mode()
    def _chances(
        self, targets: Sequence[Target], index: SenseIndex
    ) -> list[tuple[Target, list[float], float]]:
        """Each target, with the chance of each of its word's rows, and the network's doubt."""
        results: list[tuple[Target, list[float], float]] = []
        for batch, views in self.model.embed(targets):
            scores = self.model.network.score(views, Candidates(batch, index).logits(views))
            chances = scores[:, :-1].softmax(1).clamp(min=_SMALLEST_CHANCE).tolist()
            results += zip(batch, chances, scores[:, -1].exp().tolist(), strict=True)
        return results

    def mean_vector(self, text: str) -> Matrix:
        """The mean of the encoder's vectors for a `text`, as a unit vector among the senses'."""
        windows = self.model.encoder.windows(self.read(text))
        pieces = to_numpy(self.model.encoder.predict(Reading(windows)))
        total = pieces[numpy.concatenate([window.offsets[:, 0] >= 0 for window in windows])].sum(0)
        network = self.model.network
        projected = network.projection(torch.from_numpy(total).to(network.trust.device))
        return torch.nn.functional.normalize(projected, dim=0).cpu().numpy()
