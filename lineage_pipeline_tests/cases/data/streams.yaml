# The expected values are model-labelled. Every project and name here is made up.

- id: flink-from-kafka-to-jdbc
  files:
    Load.java: |
      import org.apache.flink.streaming.api.*;
      public class Load {
        void run(StreamExecutionEnvironment env) {
          var nets = env.fromSource(KafkaSource.builder().setTopics("nets", "pots").build(), marks, "gear");
          nets.map(new Parser()).addSink(JdbcSink.sink("INSERT INTO mart.boats (boat) VALUES (?)", setter, options));
          nets.addSink(new OwnSink());
        }
      }
  reads: [nets, pots]
  writes: [mart.boats]
  gaps: [operation_unsupported Load.java:5, operation_unsupported Load.java:6]

- id: flink-topics-from-a-config-that-is-handed-in
  why: The module's only settings file counts, with the one that it includes.
  files:
    job/src/main/resources/boats.conf: |
      include "topics.conf"
      kafka.output = "boats"
    core/src/main/resources/topics.conf: |
      kafka { input = "nets" }
    job/src/main/scala/Load.scala: |
      import com.typesafe.config.Config
      import org.apache.flink.streaming.connectors.kafka._
      object Load {
        def run(config: Config): Unit = env.addSource(new FlinkKafkaConsumer(config.getString("kafka.input"), schema))
          .addSink(new FlinkKafkaProducer(config.getString("kafka.output"), schema))
      }
  reads: [nets]
  writes: [boats]
  gaps: [operation_unsupported job/src/main/scala/Load.scala:5]

- id: kafka-streams
  files:
    Topology.java: |
      import org.apache.kafka.streams.*;
      public class Topology {
        void build(StreamsBuilder b) { b.stream("nets").join(b.table("owners"), joiner).to("boats"); }
        void tell(KafkaProducer<String, String> p) { p.send(new ProducerRecord<>("alerts", "late")); }
      }
  reads: [nets, owners]
  writes: [boats, alerts]
  gaps: [operation_unsupported Topology.java:3]

- id: beam-in-java
  files:
    Load.java: |
      import org.apache.beam.sdk.io.*;
      public class Load {
        void run(Pipeline p) {
          p.apply("read", TextIO.read().from("gs://bay/nets.csv"))
            .apply(BigQueryIO.writeTableRows().to("bay:mart.boats").withSchema(schema));
          p.apply(SpannerIO.read().withTable("pots"));
        }
      }
  reads: [nets.csv]
  writes: [bay.mart.boats]
  gaps: [operation_unsupported Load.java:5, operation_unsupported Load.java:6]

- id: pureconfig
  files:
    src/main/resources/application.conf: |
      bay { source-table = "raw.nets" }
    src/main/scala/Load.scala: |
      object Load extends App {
        val settings = ConfigSource.default.at("bay").loadOrThrow[Settings]
        spark.table(settings.sourceTable).show()
      }
  reads: [raw.nets]
  writes: []

- id: tool-that-rewrites-the-trees-definitions
  files:
    pipelines/boats.json: '{"table": "boats", "pool": "old"}'
    rename_pool.py: |
      import glob, json
      for path in glob.glob("pipelines/*.json"):
          definition = json.load(open(path))
          json.dump(definition, open(path, "w"))
  reads: []
  writes: []

- id: config-that-is-deployed-apart
  why: Of two values, production's counts. A class-path resource in JSON is no dataset.
  files:
    deploy/docker.conf: |
      bay { input = "/bay/nets", output = "s3://bay/boats" }
    deploy/cloud.conf: |
      bay { input = "s3://bay-prd/nets", output = "s3://bay/boats" }
    src/main/scala/Load.scala: |
      import com.typesafe.config.Config
      object Load {
        def run(implicit config: Config): Unit = {
          getClass.getResourceAsStream("/boats.layout.json")
          spark.read.csv(config.getString("bay.input")).select("boat").write.csv(config.getString("bay.output"))
        }
      }
  reads: [nets]
  writes: [boats]
  names: [s3://bay-prd nets, s3://bay boats]

- id: spring-queues
  files:
    Relay.java: |
      public class Relay {
        @JmsListener(destination = "nets") void relay(String message) { rabbitTemplate.convertAndSend("boats", message); }
      }
  reads: [nets]
  writes: [boats]
  names: [jms://default nets, amqp://default boats]

- id: cassandra-table-from-a-wrapped-config
  files:
    src/main/resources/application.conf: |
      bay.keyspace = "harbour"
    src/main/scala/Load.scala: |
      object Load extends App {
        val settings = Map("keyspace" -> AppConf.getConfig("bay.keyspace"), "table" -> "nets")
        spark.read.format("org.apache.spark.sql.cassandra").options(settings).load().show()
      }
  reads: [harbour.nets]
  writes: []
  names: [cassandra://default harbour.nets]

- id: flink-views-and-connector-tables-are-only-names
  files:
    Load.java: |
      import org.apache.flink.table.api.*;
      public class Load {
        void run(StreamTableEnvironment env) {
          env.executeSql("CREATE TABLE src (boat STRING, tons INT) WITH ('connector' = 'mysql-cdc', 'hostname' = 'quay',"
            + " 'database-name' = 'bay', 'table-name' = 'hauls')");
          env.executeSql("CREATE TABLE dst (name STRING) WITH ('connector' = 'jdbc', 'url' = 'jdbc:postgresql://office/mart',"
            + " 'table-name' = 'boats')");
          Table large = env.sqlQuery("SELECT boat FROM src WHERE tons > 9");
          env.createTemporaryView("large_hauls", large);
          env.executeSql("INSERT INTO dst SELECT * FROM large_hauls");
        }
      }
  reads: [bay.hauls]
  writes: [mart.public.boats]
  columns: [bay.hauls.boat -> boats.name]
  names: ["mysql://quay:3306 bay.hauls", "postgres://office:5432 mart.public.boats"]

- id: flink-lake-table-holds-its-rows-and-a-pattern-of-tables-is-a-gap
  dialect: flink
  files:
    a.sql: |
      CREATE TABLE shards (id INT) WITH ('connector' = 'mysql-cdc', 'database-name' = 'bay', 'table-name' = 'hauls_[0-9]+');
      CREATE TABLE kept (id INT) WITH ('connector' = 'paimon');
      INSERT INTO kept SELECT id FROM shards;
  reads: [shards]
  writes: [kept]
  gaps: [statement_unsupported a.sql:1]
