"""The Celery application: `celery --app lineage_pipeline.defs.worker worker`."""

import os

from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task

from lineage_pipeline.defs.execution import BROKER_VARIABLE, celery_settings
from lineage_pipeline.defs.instance import open_instance
from lineage_pipeline.defs.location import load_workspace

open_instance(load_workspace()).dispose()
app = make_app({"broker": os.environ[BROKER_VARIABLE], "backend": "rpc://"})
app.conf.update(celery_settings())
create_task(app)
