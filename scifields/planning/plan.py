"""The plan: all that the workflow decides from the data. The Snakefile reads it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

# Below this, starting a job costs more than its work, so one job takes a family of measures.
LARGE_CORPUS = 20_000


def shard_names(count: int) -> list[str]:
    return [f"{shard}-of-{count}" for shard in range(1, count + 1)]


def shard_of(wildcards: Mapping[str, str]) -> tuple[int, int]:
    """A job's shard, from 0, and the number of shards."""
    shard, shards = map(int, wildcards.get("shard", "1-of-1").split("-of-"))
    return shard - 1, shards


class Plan(NamedTuple):
    publications: int
    needs: dict  # the fields of the funnel's `Needs`
    unsupported: dict[str, str]  # the measures that the input cannot support, and why
    measures: list[str]  # the others, and last the criterion
    resolutions: list[float]
    batches: dict[str, list[str]]  # the measures that share a job
    sweep_shards: list[str]  # the jobs that share a batch's resolutions
    repeats: int = 0  # of all clusterings, each with the next seed
    corpus: int = 0  # publications, of which the fields take all
    scheme: str = ""  # the fields within which impact is scored
    impact_needs_fields: bool = False
    left_out: Mapping[str, str] = {}  # the parts that the input does not allow, and why

    @property
    def criterion(self) -> str:
        return self.needs["criterion"]

    @property
    def is_large(self) -> bool:
        return self.publications >= LARGE_CORPUS

    @property
    def batch_of(self) -> dict[str, str]:
        return {measure: batch for batch, some in self.batches.items() for measure in some}

    @property
    def matching_batches(self) -> dict[str, list[str]]:
        """The batches that share a job when each measure is clustered at one more resolution."""
        batches = [batch for batch, some in self.batches.items() if some != [self.criterion]]
        is_split = all(some == [batch] for batch, some in self.batches.items())
        return {batch: [batch] for batch in batches} if is_split else {"all": batches}

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self._asdict(), indent=2))

    @classmethod
    def load(cls, path: Path | str) -> Plan:
        return cls(**json.loads(Path(path).read_text()))
