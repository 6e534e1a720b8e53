# Oozie's workflows and coordinators. The expected values are model-labelled.

- id: properties-reach-a-hive-script
  why: Two actions run one script, each with its own table. A fork, a join and a notice only pass the order on.
  files:
    birds/job.properties: |
      area=north
      mart=${area}_mart
      scripts=hdfs://zoo/apps/birds
      mart_password=hunter2
    birds/copy.hql: INSERT OVERWRITE TABLE ${target} SELECT ring FROM ${source};
    birds/tables.hql: |
      CREATE TABLE north_mart.owls (ring string);
      CREATE TABLE north_mart.gulls (ring string);
    birds/workflow.xml: |
      <workflow-app xmlns="uri:oozie:workflow:0.5" name="birds">
        <parameters><property><name>raw</name><value>landing</value></property></parameters>
        <start to="both"/>
        <fork name="both"><path start="owls"/><path start="gulls"/></fork>
        <action name="owls">
          <hive xmlns="uri:oozie:hive-action:0.2">
            <script>${scripts}/copy.hql</script>
            <param>source=${raw}.owls</param>
            <param>target=${mart}.owls</param>
          </hive>
          <ok to="done"/><error to="clear"/>
        </action>
        <action name="gulls">
          <hive2 xmlns="uri:oozie:hive2-action:0.2">
            <password>${mart_password}</password>
            <script>copy.hql</script>
            <param>source=${wf:conf('raw')}.gulls</param>
            <param>target=${mart}.gulls</param>
          </hive2>
          <ok to="done"/><error to="fail"/>
        </action>
        <join name="done" to="tell"/>
        <action name="tell"><email><to>keeper@example.com</to></email><ok to="count"/><error to="fail"/></action>
        <action name="count">
          <hive2><query>CREATE TABLE ${mart}.counts AS SELECT count(ring) AS n FROM ${mart}.owls</query></hive2>
          <ok to="end"/><error to="fail"/>
        </action>
        <action name="clear"><fs><delete path="/tmp/birds"/></fs><ok to="fail"/><error to="fail"/></action>
        <kill name="fail"><message>failed</message></kill>
        <end name="end"/>
      </workflow-app>
    birds/coordinator.xml: |
      <coordinator-app name="nightly" frequency="0 2 * * *" xmlns="uri:oozie:coordinator:0.4">
        <action><workflow><app-path>${scripts}</app-path></workflow></action>
      </coordinator-app>
  reads: [landing.owls, landing.gulls, north_mart.owls]
  writes: [north_mart.owls, north_mart.gulls, north_mart.counts]
  columns:
    - landing.owls.ring -> north_mart.owls.ring
    - landing.gulls.ring -> north_mart.gulls.ring
    - north_mart.owls.ring -> north_mart.counts.n
  executes:
    - birds/coordinator.xml -> birds/workflow.xml
    - birds/workflow.xml#owls -> birds/copy.hql
    - birds/workflow.xml#gulls -> birds/copy.hql
  relations:
    - birds/workflow.xml schedules birds/workflow.xml#owls
    - birds/workflow.xml schedules birds/workflow.xml#gulls
    - birds/workflow.xml schedules birds/workflow.xml#count
    - birds/workflow.xml#count depends_on birds/workflow.xml#owls
    - birds/workflow.xml#count depends_on birds/workflow.xml#gulls

- id: programs-that-actions-start
  files:
    jobs/weigh.py: |
      import sys

      spark.table(sys.argv[1]).select("mass").write.saveAsTable(spark.conf.get("spark.zoo.target"))
    jobs/clear.sh: hive -e "TRUNCATE TABLE $AREA.$1"
    inner/workflow.xml: <workflow-app name="inner"><start to="end"/><end name="end"/></workflow-app>
    outer/workflow.xml: |
      <workflow-app name="outer">
        <action name="weigh">
          <spark>
            <jar>${lib}/jobs/weigh.py</jar>
            <spark-opts>--queue low --conf spark.zoo.target=mart.masses</spark-opts>
            <arg>raw.owls</arg>
          </spark>
        </action>
        <action name="clear">
          <shell><exec>clear.sh</exec><argument>bats</argument><env-var>AREA=raw</env-var></shell>
        </action>
        <action name="fetch">
          <sqoop><command>import --connect jdbc:mysql://db/zoo --table moths --hive-import --hive-table raw.moths</command></sqoop>
        </action>
        <action name="inner"><sub-workflow><app-path>${apps}/inner</app-path></sub-workflow></action>
        <action name="lost"><sub-workflow><app-path>${apps}/elsewhere</app-path></sub-workflow></action>
        <action name="grunt"><pig><script>count.pig</script></pig></action>
      </workflow-app>
  reads: [raw.owls, zoo.moths]
  writes: [mart.masses, raw.bats, raw.moths]
  executes:
    - outer/workflow.xml#weigh -> jobs/weigh.py
    - outer/workflow.xml#clear -> jobs/clear.sh
    - outer/workflow.xml#inner -> inner/workflow.xml
  gaps:
    - star_unresolved outer/workflow.xml:13
    - job_not_found outer/workflow.xml:16
    - operation_unsupported outer/workflow.xml:17

- id: properties-that-differ-or-never-end
  why: Two files give the area, and neither is preferred. A property that refers to itself has no value.
  files:
    north.properties: "area=north\nname=${name}s"
    south.properties: "area=south\nname=${name}s"
    workflow.xml: |
      <workflow-app name="birds">
        <action name="clear"><hive2><query>TRUNCATE TABLE ${area}.old_${name}</query></hive2></action>
      </workflow-app>
  reads: []
  writes: ["{area}.old_{name}s"]
  gaps: [template_hole workflow.xml:2]
