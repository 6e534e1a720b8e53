"""Runs in Data.Rentgen's environment: sets up its database, and hands a file of events to its consumer's code."""

import asyncio
import logging
import sys
from pathlib import Path

from data_rentgen.consumer.extractors import BatchExtractor
from data_rentgen.consumer.saver import DatabaseSaver
from data_rentgen.db.factory import create_session_factory
from data_rentgen.db.migrations.__main__ import main as migrate
from data_rentgen.db.scripts.create_partitions import main as create_partitions
from data_rentgen.db.settings import DatabaseApplicationSettings
from data_rentgen.openlineage.run_event import OpenLineageRunEvent


async def consume(lines):
    extractor = BatchExtractor()
    extractor.add_events([OpenLineageRunEvent.model_validate_json(line) for line in lines])
    async with create_session_factory(DatabaseApplicationSettings().database)() as session:
        await DatabaseSaver(session, logging.getLogger()).save(extractor.result)


if __name__ == "__main__":
    events = Path(sys.argv[1]).read_bytes().splitlines()
    migrate(args=["upgrade", "head"])
    asyncio.run(create_partitions([]))
    asyncio.run(consume(events))
