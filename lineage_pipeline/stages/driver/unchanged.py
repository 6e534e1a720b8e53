"""Leaves a folder's outputs as they are, where the same facts and options wrote them and nobody has touched them."""

from pathlib import Path

import msgspec
from msgspec import Struct

from lineage_pipeline.core.config.environment import fixed_event_time
from lineage_pipeline.core.model.run import Rework, Run
from lineage_pipeline.core.state.cache import Cache
from lineage_pipeline.core.state.keys import cache_key
from lineage_pipeline.outputs import vendor
from lineage_pipeline.outputs.manifest import renew_manifest
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import MANIFEST, Publication
from lineage_pipeline.stages.driver.publish import Conclusion
from lineage_pipeline.stages.extract.extracted import ExtractedSource


class _Published(Struct, frozen=True):
    conclusion: Conclusion
    files: dict[str, tuple[int, int, int]]


class LastPublication:
    def __init__(
        self, cache: Cache, facts: ExtractedSource, folder: Path, options: OutputOptions, merged: bool
    ) -> None:
        settings = (str(folder.absolute()), options, merged, fixed_event_time(), options.vendor and bool(vendor.load()))
        self._key = cache_key("published", repr(settings), msgspec.json.encode(facts, enc_hook=str))
        self._cache = cache
        self._folder = folder

    def renewed(self, run: Run, notices: tuple[str, ...]) -> Conclusion | None:
        """If the outputs still stand, only the manifest is written, for this run."""
        if (stored := self._cache.get_many([self._key]).get(self._key)) is None:
            return None
        last = msgspec.json.decode(stored, type=_Published, dec_hook=lambda kind, text: kind(text))
        with Publication(self._folder) as publication:
            if last.files != self._files():
                return None
            before = last.conclusion.run
            run = msgspec.structs.replace(run, event_time=before.event_time, linked=Rework(before.linked.total))
            renew_manifest(self._folder / MANIFEST, run, publication.stage(MANIFEST))
        return self.remember(msgspec.structs.replace(last.conclusion, run=run, notices=notices))

    def remember(self, conclusion: Conclusion) -> Conclusion:
        """What a cap or a failed worker left out may be found next time."""
        if not conclusion.partial:
            self._cache.put_many({self._key: msgspec.json.encode(_Published(conclusion, self._files()), enc_hook=str)})
        return conclusion

    def _files(self) -> dict[str, tuple[int, int, int]]:
        found = ((path.name, path.lstat()) for path in self._folder.iterdir() if not path.name.startswith("."))
        return {ascii(name): (stat.st_size, stat.st_mtime_ns, stat.st_ino) for name, stat in found}
