# The expected values are model-labelled. Every project, name and credential here is made up.

- id: bundle-is-read-for-its-production-target
  files:
    databricks.yml: |
      bundle: {name: mill}
      include: [resources/*.yml]
      variables:
        catalog: {default: mill_dev}
        area: {default: "grain_${bundle.target}"}
        api_token: {default: Hunter2-planted}
      targets:
        dev: {default: true, mode: development}
        prod:
          variables: {catalog: mill}
          resources:
            jobs:
              nightly:
                tasks:
                  - task_key: weigh
                    notebook_task: {base_parameters: {table: weights}}
    resources/nightly.yml: |
      resources:
        jobs:
          nightly:
            parameters:
              - {name: catalog, default: "${var.catalog}"}
            tasks:
              - task_key: weigh
                notebook_task:
                  notebook_path: ../src/weigh.py
                  base_parameters: {schema: "${var.area}", table: trial, catalog: ignored, key: "${var.api_token}"}
              - task_key: each
                depends_on: [{task_key: weigh}]
                for_each_task:
                  inputs: '[{"name": "rye"}, {"name": "oats"}]'
                  task:
                    spark_python_task:
                      python_file: ../src/split.py
                      parameters: ["{{job.parameters.catalog}}.bins.{{input.name}}"]
              - task_key: report
                sql_task:
                  file: {path: ../src/report.sql}
    src/weigh.py: &weigh |
      # Databricks notebook source
      name = ".".join(dbutils.widgets.get(part) for part in ("catalog", "schema", "table"))
      spark.table("mill.raw.loads").select("tonnes").write.saveAsTable(name)
    src/split.py: |
      import sys
      spark.table("mill.raw.loads").select("tonnes").write.saveAsTable(sys.argv[1])
    src/report.sql: |
      USE CATALOG {{catalog}};
      CREATE OR REPLACE TABLE IDENTIFIER(:catalog || '.marts.report') AS SELECT tonnes FROM raw.loads;
  reads: [mill.raw.loads]
  writes: [mill.grain_prod.weights, mill.bins.rye, mill.bins.oats, mill.marts.report]
  absent: [Hunter2-planted, mill_dev]

- id: pipeline-places-python-and-sql
  why: Short names and LIVE are the pipeline's own. A notebook that no pipeline lists stays where it is.
  files:
    databricks.yml: |
      bundle: {name: mill}
      resources:
        pipelines:
          grain:
            catalog: mill
            schema: intake
            configuration: {landing: mill.raw}
            libraries:
              - glob: {include: steps/**}
        jobs:
          refresh:
            tasks:
              - task_key: grain
                pipeline_task: {pipeline_id: "${resources.pipelines.grain.id}"}
    steps/a.py: |
      from pyspark import pipelines as dp

      @dp.table
      def loads():
          return spark.read.table(spark.conf.get("landing") + ".weighbridge").select("farm")
    steps/b.py: |
      # Databricks notebook source
      import dlt

      @dlt.table
      def farms():
          return dlt.read("loads").select("farm")

      @dlt.table(name="gold.growers")
      def growers():
          return spark.sql("SELECT farm FROM LIVE.farms")
    steps/c.sql: |
      CREATE OR REFRESH MATERIALIZED VIEW known AS SELECT farm FROM LIVE.farms UNION SELECT farm FROM ${landing}.farms
    other/d.py: |
      # Databricks notebook source
      spark.table("barn.raw.sacks").select("kilos").write.saveAsTable("barn.stock.sacks")
  reads: [mill.raw.weighbridge, mill.raw.farms, mill.intake.loads, mill.intake.farms, barn.raw.sacks]
  writes: [mill.intake.loads, mill.intake.farms, mill.gold.growers, mill.intake.known, barn.stock.sacks]
  columns:
    - mill.raw.weighbridge.farm -> mill.intake.loads.farm
    - mill.intake.loads.farm -> mill.intake.farms.farm
    - mill.intake.farms.farm -> mill.gold.growers.farm
    - mill.intake.farms.farm -> mill.intake.known.farm
    - mill.raw.farms.farm -> mill.intake.known.farm
    - barn.raw.sacks.kilos -> barn.stock.sacks.kilos

- id: bundles-share-a-file-of-jobs
  files:
    common/weigh.yml: |
      resources:
        jobs:
          weigh:
            tasks:
              - task_key: weigh
                notebook_task:
                  notebook_path: weigh.py
                  base_parameters: {catalog: mill, schema: "${bundle.name}", table: weights}
    common/weigh.py: *weigh
    rye/databricks.yml: "{bundle: {name: rye}, include: [../common/*.yml]}"
    oats/databricks.yml: "{bundle: {name: oats}, include: [../common/*.yml]}"
  reads: [mill.raw.loads]
  writes: [mill.rye.weights, mill.oats.weights]

- id: databricks-job-file
  why: A workspace path ends like the repository's. SQL in a value that no task runs is still read.
  files:
    jobs/nightly.json: |
      {"job_id": 7, "settings": {"name": "nightly", "tasks": [
        {"task_key": "weigh", "notebook_task": {"notebook_path": "/Repos/ops/mill/src/weigh",
          "base_parameters": {"catalog": "mill", "schema": "grain", "table": "weights"}}},
        {"task_key": "gone", "notebook_task": {"notebook_path": "/Repos/ops/mill/src/gone",
          "base_parameters": {"sql": "INSERT INTO mill.grain.notes (farm) SELECT farm FROM mill.raw.farms"}}}]}}
    src/weigh.py: *weigh
  reads: [mill.raw.loads, mill.raw.farms]
  writes: [mill.grain.weights, mill.grain.notes]
  gaps: [job_not_found jobs/nightly.json:4]

- id: cron-job-with-a-config-map
  files:
    k8s/job.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: nightly}
      spec:
        schedule: "0 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                containers:
                  - image: registry.example.com/loader:2
                    args: ["$(AREA)_daily"]
                    envFrom: [{configMapRef: {name: names}}]
                    env: [{name: DB_PASSWORD, value: Hunter2-planted}]
      ---
      kind: Job
      metadata: {name: elsewhere}
      spec:
        template:
          spec:
            containers:
              - image: registry.example.com/not-here:1
                args: [--input-table, lake.raw.owls]
      ---
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers:
              - {image: "registry.example.com/shop:1", command: [/bin/shop, serve]}
    k8s/names.yaml: |
      kind: ConfigMap
      metadata: {name: other}
      data: {AREA: wrong, SCHEMA: wrong}
      ---
      kind: ConfigMap
      metadata: {name: names}
      data: {AREA: boats, SCHEMA: mart}
    loader/Dockerfile: &dockerfile |
      FROM python:3.12 AS base
      ARG HOME=/app
      WORKDIR $HOME
      RUN pip install psycopg2 \
          # for the driver
          && apt-get install -y postgresql-client
      COPY src/ .
      FROM base
      ENV SCHEMA=staging
      ENTRYPOINT ["python", "main.py"]
      CMD ["everything"]
    loader/src/main.py: &load |
      import os
      import sys
      import psycopg2

      sql = f"INSERT INTO {os.environ['SCHEMA']}.{sys.argv[1]} (id) SELECT id FROM raw.boats"
      psycopg2.connect("").cursor().execute(sql)
    k8s/main.py: print("a namesake that is nearer to the manifest")
  reads: [raw.boats, lake.raw.owls]
  writes: [mart.boats_daily]
  executes: [k8s/job.yaml#nightly -> loader/src/main.py]
  gaps: [job_not_found k8s/job.yaml:22]
  absent: [Hunter2-planted]

- id: config-map-of-the-production-overlay
  files:
    k8s/base/job.yaml: |
      kind: Job
      spec:
        template:
          spec:
            containers:
              - {image: python, command: [python, load.py, boats], envFrom: [{configMapRef: {name: names}}]}
    k8s/overlays/test/names.yaml: "kind: ConfigMap\nmetadata: {name: names}\ndata: {SCHEMA: trial}"
    k8s/overlays/prod/kustomization.yaml: "configMapGenerator: [{name: names, literals: [SCHEMA=mart]}]"
    load.py: *load
  reads: [raw.boats]
  writes: [mart.boats]

- id: dockerfile-by-itself
  files:
    loader/Dockerfile: *dockerfile
    loader/src/main.py: *load
    web/Dockerfile: |
      FROM node:22
      CMD ["node", "server.js"]
  reads: [raw.boats]
  writes: [staging.everything]
  executes: [loader/Dockerfile -> loader/src/main.py]

- id: helm-chart-with-its-values
  files:
    chart/Chart.yaml: "name: loads"
    chart/values.yaml: |
      env: {SCHEMA: trial}
      loads:
        - {name: boats, args: [boats]}
        - {name: crews, args: [crews], disabled: true}
    chart/values-prod.yaml: "env: {SCHEMA: mart}"
    chart/templates/jobs.yaml: |
      {{- range .Values.loads }}
      {{- if not .disabled }}
      ---
      kind: CronJob
      metadata:
        name: {{ include "loads.fullname" $ }}-{{ .name }}
        labels:
          {{- include "loads.labels" $ | nindent 4 }}
      spec:
        schedule: {{ .schedule | default "0 3 * * *" | quote }}
        jobTemplate:
          spec:
            template:
              spec:
                containers:
                  - image: "{{ $.Values.image.repository }}:1"
                    command: [python, load.py]
                    args:
                      {{- toYaml .args | nindent 16 }}
                    env:
                      {{- range $name, $value := $.Values.env }}
                      - name: {{ $name }}
                        value: {{ $value | quote }}
                      {{- end }}
      {{- end }}
      {{- end }}
    load.py: *load
  reads: [raw.boats]
  writes: [mart.boats]

- id: compose-services
  files:
    docker-compose.yml: |
      services:
        db:
          image: postgres:16
          command: postgres -c wal_level=logical
          environment: {POSTGRES_PASSWORD: Hunter2-planted}
        load:
          build: ./loader
          command: ${TABLE:-boats}_${PERIOD}
          env_file: names.env
          depends_on: [db]
        tidy:
          image: postgres:16
          volumes: ["./sql:/work"]
          entrypoint: sh -c "psql -f /work/run.sql && psql -c 'INSERT INTO mart.log (id) SELECT id FROM mart.tidy'"
        gone:
          image: python:3.12
          command: python gone.py
        tests:
          build: ./loader
          command: made_up
    .env: PERIOD=daily
    names.env: SCHEMA="mart"
    loader/Dockerfile: *dockerfile
    loader/src/main.py: *load
    sql/run.sql: INSERT INTO mart.tidy (id) SELECT id FROM mart.boats_daily
    other/run.sql: ""
  reads: [raw.boats, mart.boats_daily, mart.tidy]
  writes: [mart.boats_daily, mart.tidy, mart.log]
  executes: [docker-compose.yml#load -> loader/src/main.py, docker-compose.yml#tidy -> sql/run.sql]
  gaps: [job_not_found docker-compose.yml:15]
  absent: [Hunter2-planted]

- id: compose-of-servers-gives-nothing
  files:
    compose.yaml: |
      services:
        broker: {image: "bitnami/kafka:3", command: /opt/bitnami/run.sh}
        notebooks: {image: glue-libs, command: /home/jupyter_start.sh}
        site: {build: ., command: npm start}
    Dockerfile: "FROM node:22\nRUN npm ci"
  reads: []
  writes: []
  jobs: []

- id: makefile-targets
  files:
    Makefile: |
      include names.mk
      PYTHON ?= python3
      TABLES := boats crews
      ifeq ($(STAGE),trial)
      export SCHEMA = trial
      else
      export SCHEMA = $(AREA)
      endif

      .PHONY: all lint
      all: $(addprefix load-,$(TABLES)) export lint

      load-%:
      	@$(PYTHON) load.py $*

      one:
      	$(PYTHON) load.py $(firstword $(TABLES))_$(SUFFIX)

      export: SUFFIX = unused
      export:
      	psql -c "INSERT INTO $(SCHEMA).fleet (id) \
      	  SELECT id FROM $(SCHEMA).boats"

      lint:
      	ruff check . && python missing_linter.py
      install:
      	pip freeze > requirements.txt && cp a.json b.json
      gone:
      	python gone.py
    names.mk: "AREA = mart  # of the warehouse\nSUFFIX = weekly"
    load.py: *load
  reads: [raw.boats, mart.boats]
  writes: [mart.boats, mart.crews, mart.boats_weekly, mart.fleet]
  executes:
    - Makefile#load-boats -> load.py
    - Makefile#load-crews -> load.py
    - Makefile#one -> load.py
  gaps: [job_not_found Makefile:29]

- id: makefile-passes-variables-to-itself
  why: A variable that is not exported does not reach the script.
  files:
    etl/Makefile: |
      SCHEMA = hidden
      TABLE = boats
      load:
      	python load.py $(TABLE)
      crews:
      	$(MAKE) load TABLE=crews SCHEMA=mart
    etl/load.py: *load
  reads: [raw.boats]
  writes: ["{SCHEMA}.boats", mart.crews]
  gaps: [template_hole etl/load.py:5]

- id: workflow-and-crontab-bind-their-scripts
  files:
    .github/workflows/load.yml: |
      on:
        workflow_dispatch:
          inputs:
            area: {default: mart}
      jobs:
        load:
          strategy:
            matrix: {table: [boats, crews]}
          env:
            SCHEMA: ${{ inputs.area }}
          steps:
            - run: python load.py ${{ matrix.table }}
    crontab: |
      SCHEMA=archive
      0 3 * * * python load.py boats
    load.py: *load
  reads: [raw.boats]
  writes: [mart.boats, mart.crews, archive.boats]

- id: state-machine-by-itself
  files:
    nightly.asl.json: |
      {"StartAt": "Load", "States": {
        "Load": {"Type": "Task", "Resource": "arn:aws:states:::glue:startJobRun", "Next": "Tell",
          "Parameters": {"JobName": "elsewhere"}},
        "Tell": {"Type": "Task", "Resource": "arn:aws:states:::sns:publish", "Next": "Sum"},
        "Sum": {"Type": "Task", "Resource": "arn:aws:states:::athena:startQueryExecution", "End": true,
          "Parameters": {"QueryString.$":
            "States.Format('INSERT INTO port.peaks (id) SELECT id FROM port.tides_{}', $.year)"}}}}
  reads: ["port.tides_{year}"]
  writes: [port.peaks]
  gaps: [job_not_found nightly.asl.json:2, template_hole nightly.asl.json:7]
