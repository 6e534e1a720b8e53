# A job, a member or a file that is named in code is looked for in its own project first.
# The expected values are model-labelled.

- id: talend-child-in-its-own-project
  kind: talend
  why: Each project runs its own child. One that lacks it has a gap, though another project has a namesake.
  files:
    SALES/talend.project: "<Project/>"
    SALES/process/main_0.1.item: &runs-load |
      <ProcessType><node componentName="tRunJob"><elementParameter name="PROCESS" value="load"/></node></ProcessType>
    SALES/process/steps/load_0.1.item: &job "<ProcessType/>"
    HR/process/main_0.1.item: *runs-load
    HR/process/load_0.1.item: *job
    STOCK/process/main_0.1.item: *runs-load
  reads: []
  writes: []
  executes:
  - SALES/process/main_0.1.item -> SALES/process/steps/load_0.1.item
  - HR/process/main_0.1.item -> HR/process/load_0.1.item
  gaps: [job_not_found STOCK/process/main_0.1.item:1]

- id: talend-child-by-its-id
  kind: talend
  why: The id finds a job that was renamed, not its copy in another project; and it alone leads to a referenced project.
  files:
    A/process/main_0.1.item: |
      <ProcessType>
        <node componentName="tRunJob"><elementParameter name="UNIQUE_NAME" value="one"/>
          <elementParameter name="PROCESS" value="load"/><elementParameter name="PROCESS:PROCESS_TYPE_PROCESS" value="A:_k1"/></node>
        <node componentName="tRunJob"><elementParameter name="UNIQUE_NAME" value="two"/>
          <elementParameter name="PROCESS" value="mail"/><elementParameter name="PROCESS:PROCESS_TYPE_PROCESS" value="SHARED:_k2"/></node>
      </ProcessType>
    A/process/load_0.1.item: *job
    A/process/load_daily_0.1.item: *job
    A/process/load_daily_0.1.properties: &k1 '<XMI><TalendProperties:Property xmi:id="_x" id="_k1" label="load_daily"/></XMI>'
    COPY/process/load_daily_0.1.item: *job
    COPY/process/load_daily_0.1.properties: *k1
    COPY/process/mail_0.1.item: *job
    SHARED/process/mail_0.1.item: *job
    SHARED/process/mail_0.1.properties: '<XMI><TalendProperties:Property xmi:id="_y" id="_k2" label="mail"/></XMI>'
  reads: []
  writes: []
  executes:
  - A/process/main_0.1.item -> A/process/load_daily_0.1.item
  - A/process/main_0.1.item -> SHARED/process/mail_0.1.item

- id: talend-child-in-an-old-version-or-chosen-at-run-time
  kind: talend
  why: What runs may not be the job that was read.
  files:
    process/main_0.1.item: |
      <ProcessType>
        <node componentName="tRunJob"><elementParameter name="UNIQUE_NAME" value="one"/><elementParameter name="PROCESS" value="load"/>
          <elementParameter name="PROCESS:PROCESS_TYPE_VERSION" value="0.1"/></node>
        <node componentName="tRunJob"><elementParameter name="UNIQUE_NAME" value="two"/><elementParameter name="PROCESS" value="load"/>
          <elementParameter name="PROCESS:PROCESS_TYPE_VERSION" value="0.2"/><elementParameter name="USE_DYNAMIC_JOB" value="true"/></node>
      </ProcessType>
    process/load_0.1.item: *job
    process/load_0.2.item: *job
  reads: []
  writes: []
  executes: [process/main_0.1.item -> process/load_0.2.item]
  gaps: [operation_unsupported process/main_0.1.item:2, name_unknown process/main_0.1.item:4]

- id: datastage-job-of-the-same-project
  kind: datastage
  why: The exports lie side by side, and their headers name the projects.
  files:
    main.dsx: |
      BEGIN HEADER
      ToolInstanceID "SALES"
      END HEADER
      BEGIN DSJOB
      Identifier "Main"
      BEGIN DSRECORD
      Identifier "V0S1"
      OLEType "CJSJobActivity"
      Name "run"
      Jobname "Load"
      END DSRECORD
      END DSJOB
    one.dsx: "BEGIN HEADER\nToolInstanceID \"HR\"\nEND HEADER\nBEGIN DSJOB\nIdentifier \"Load\"\nEND DSJOB\n"
    two.dsx: "BEGIN HEADER\nToolInstanceID \"SALES\"\nEND HEADER\nBEGIN DSJOB\nIdentifier \"Load\"\nEND DSJOB\n"
  reads: []
  writes: []
  executes: ["main.dsx#Main.run -> two.dsx#Load"]

- id: ssis-package-of-the-same-project
  kind: ssis
  why: A project reference cannot leave its project.
  files:
    sales/Sales.dtproj: "<Project/>"
    sales/Main.dtsx: &runs-package |
      <Executable ObjectName="Main"><Executables><Executable ObjectName="run" refId="run"><ObjectData>
        <ExecutePackageTask><PackageName>Load.dtsx</PackageName></ExecutePackageTask>
      </ObjectData></Executable></Executables></Executable>
    sales/Load.dtsx: '<Executable ObjectName="Load"/>'
    hr/Hr.dtproj: "<Project/>"
    hr/Main.dtsx: *runs-package
  reads: []
  writes: []
  executes: ["sales/Main.dtsx#run -> sales/Load.dtsx"]
  gaps: [job_not_found hr/Main.dtsx:2]

- id: airflow-dag-beside-its-trigger
  kind: airflow
  why: Two deployments define the same DAG. Where neither is nearer, a gap names both.
  files:
    eu/dags/start.py: &trigger |
      from airflow import DAG
      from airflow.operators.trigger_dagrun import TriggerDagRunOperator
      with DAG("start"):
          TriggerDagRunOperator(task_id="go", trigger_dag_id="load")
    eu/dags/load.py: &dag "from airflow import DAG\nDAG('load')\n"
    us/dags/load.py: *dag
    ops/start.py: *trigger
  reads: []
  writes: []
  executes: ["eu/dags/start.py#start.go -> eu/dags/load.py#load"]
  gaps: [name_ambiguous ops/start.py:4]

- id: control-m-events-and-members-of-copies
  kind: control-m
  why: A job waits for every job that adds its event, but not for that job's copy in another stage's folder.
  files:
    prod/pay.xml: &pay |
      <DEFTABLE><FOLDER FOLDER_NAME="PAY">
        <JOB JOBNAME="CALC" MEMNAME="PAYRUN" TASKTYPE="Job"><OUTCOND NAME="OK" SIGN="+"/></JOB>
      </FOLDER></DEFTABLE>
    test/pay.xml: *pay
    ops/manual.xml: |
      <DEFTABLE><FOLDER FOLDER_NAME="OPS"><JOB JOBNAME="FORCE" TASKTYPE="Dummy"><OUTCOND NAME="OK" SIGN="+"/></JOB></FOLDER></DEFTABLE>
    prod/post.xml: |
      <DEFTABLE><FOLDER FOLDER_NAME="POST"><JOB JOBNAME="SEND" TASKTYPE="Dummy"><INCOND NAME="OK"/></JOB></FOLDER></DEFTABLE>
    prod/jcl/PAYRUN.jcl: &jcl "//PAYRUN JOB (1)\n"
    test/jcl/PAYRUN.jcl: *jcl
  reads: []
  writes: []
  executes: ["prod/pay.xml#PAY/CALC -> prod/jcl/PAYRUN.jcl#PAYRUN", "test/pay.xml#PAY/CALC -> test/jcl/PAYRUN.jcl#PAYRUN"]
  relations:
  - prod/pay.xml#PAY schedules prod/pay.xml#PAY/CALC
  - test/pay.xml#PAY schedules test/pay.xml#PAY/CALC
  - ops/manual.xml#OPS schedules ops/manual.xml#OPS/FORCE
  - prod/post.xml#POST schedules prod/post.xml#POST/SEND
  - prod/post.xml#POST/SEND depends_on prod/pay.xml#PAY/CALC
  - prod/post.xml#POST/SEND depends_on ops/manual.xml#OPS/FORCE

- id: cobol-and-pick-call-the-nearest-program
  kind: cobol
  why: Each application has a program of that name.
  files:
    pay/MAIN.cbl: "       PROGRAM-ID. MAIN.\n       PROCEDURE DIVISION.\n           CALL 'TIDY'.\n"
    pay/TIDY.cbl: &tidy "       PROGRAM-ID. TIDY.\n       PROCEDURE DIVISION.\n           GOBACK.\n"
    stock/TIDY.cbl: *tidy
    pay/BP/MAIN: "CALL POST.LOG(ID)\n"
    pay/BP/POST.LOG: &post "SUBROUTINE POST.LOG(ID)\nID = ID + 1\nRETURN\n"
    stock/BP/POST.LOG: *post
  reads: []
  writes: []
  executes: [pay/MAIN.cbl -> pay/TIDY.cbl, pay/BP/MAIN -> pay/BP/POST.LOG]

- id: jcl-procedures-that-are-equally-near
  kind: jcl
  why: The two procedures differ, so neither's datasets are claimed.
  files:
    jobs/NIGHT.jcl: "//NIGHT JOB (1)\n//RUN EXEC COPY\n"
    pay/COPY.jcl: "//COPY PROC\n//S EXEC PGM=IEFBR14\n//A DD DSN=PAY.A\n"
    stock/COPY.jcl: "//COPY PROC\n//S EXEC PGM=IEFBR14\n//A DD DSN=STOCK.A\n"
  reads: []
  writes: []
  gaps: [name_ambiguous jobs/NIGHT.jcl:2, job_not_found jobs/NIGHT.jcl:2]

- id: notebook-of-another-bundle
  kind: notebook
  why: A bundle does not run another bundle's notebook, whatever its name.
  files:
    a/databricks.yml: "bundle: {name: a}"
    a/main.py: "# Databricks notebook source\n# MAGIC %run ./setup\n"
    b/databricks.yml: "bundle: {name: b}"
    b/setup.py: "# Databricks notebook source\nspark.sql('DELETE FROM s.t')\n"
  reads: []
  writes: [s.t]
  executes: []
  gaps:
    - include_not_found a/main.py:2

- id: dbt-run-in-a-package-with-a-project-inside
  kind: shell
  dialect: postgres
  why: dbt takes the project that DBT_PROJECT_DIR names, and else the one around it.
  files:
    dbt_project.yml: "name: a"
    models/one.sql: "select 1 as n"
    demo/dbt_project.yml: "name: b"
    demo/models/two.sql: "select 2 as n"
    scripts/run.sh: "dbt run\n"
    scripts/demo.sh: "export DBT_PROJECT_DIR=./demo\ndbt run\n"
  reads: []
  writes: [one, two]
  executes: [scripts/run.sh -> models/one.sql, scripts/demo.sh -> demo/models/two.sql]
  gaps: []

- id: dbt-runs-the-models-of-its-packages
  kind: shell
  dialect: postgres
  why: A local package's models are built with the project's own, and may be selected. Another project's are not.
  files:
    app/dbt_project.yml: "name: app"
    app/packages.yml: "packages: [{local: ../shared}]"
    app/models/one.sql: "select 1 as n"
    app/all.sh: "dbt run\n"
    app/some.sh: "dbt run -s two\n"
    shared/dbt_project.yml: "name: shared"
    shared/models/two.sql: "select 2 as n"
    other/dbt_project.yml: "name: other"
    other/models/three.sql: "select 3 as n"
  reads: []
  writes: [one, two, three]
  executes: [app/all.sh -> app/models/one.sql, app/all.sh -> shared/models/two.sql, app/some.sh -> shared/models/two.sql]
  gaps: []

- id: settings-of-another-program
  kind: python
  why: The `config.ini` beside one script is not that of a script elsewhere, whose own is not committed.
  files:
    roads/config.ini: "[db]\nhost = roads-db\ndbname = traffic\n"
    roads/load.py: |
      import configparser, psycopg2
      settings = configparser.ConfigParser()
      settings.read("config.ini")
      psycopg2.connect(**settings["db"]).cursor().execute("delete from s.t")
    weather/load.py: |
      import configparser, psycopg2
      settings = configparser.ConfigParser()
      settings.read("config.ini")
      psycopg2.connect(**settings["db"]).cursor().execute("delete from s.u")
  reads: []
  writes: [traffic.s.t, s.u]
  names: ["postgres://roads-db:5432 traffic.s.t", postgres://default s.u]

- id: dbt-run-between-two-projects
  kind: shell
  dialect: postgres
  why: Nothing says which project is run.
  files:
    run.sh: "dbt run\n"
    a/dbt_project.yml: "name: a"
    a/models/one.sql: "select 1 as n"
    b/dbt_project.yml: "name: b"
    b/models/two.sql: "select 2 as n"
  reads: []
  writes: [one, two]
  executes: []
  gaps: [name_ambiguous run.sh:1]

- id: overwriting-a-namesake-of-the-input-defines-it
  kind: python
  why: raw.orders is another table than mart.orders, so the write defines the latter's columns, and a star over it expands.
  files:
    job.py: |
      spark.table("raw.orders").select("id", "net").write.mode("overwrite").saveAsTable("mart.orders")
    copy.py: |
      spark.sql("CREATE TABLE mart.copy AS SELECT * FROM mart.orders")
  reads: [raw.orders, mart.orders]
  writes: [mart.orders, mart.copy]
  columns:
    - raw.orders.id -> mart.orders.id
    - raw.orders.net -> mart.orders.net
    - mart.orders.id -> mart.copy.id
    - mart.orders.net -> mart.copy.net
  schemas: {mart.orders: [id, net]}
