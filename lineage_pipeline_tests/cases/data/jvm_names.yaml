# The expected values in this file are model-labelled. Every project, name and credential here is made up.

- id: jvm-names-scopt-defaults
  kind: jvm
  dialect: spark
  why: With no caller the case class's defaults name the tables, and a switch that is off by default decides nothing.
  files:
    Hives.scala: &hives |
      object Hives {
        case class Params(source: String = "farm.hives", target: String = "mart.hives",
                          rejects: Option[String] = None, audit: Boolean = false)
        val parser = new scopt.OptionParser[Params]("hives") {
          opt[Unit]("audit").action((_, p) => p.copy(audit = true))
          opt[String]('s', "source") optional() action { (x, p) => p.copy(source = x) } text "Where from"
          opt[String]("target").action((x, p) => p.copy(target = x))
          opt[String]("rejects").action((x, p) => p.copy(rejects = Some(x)))
        }
        def main(args: Array[String]): Unit = parser.parse(args, Params()) match {
          case Some(params) =>
            val rows = spark.table(params.source)
            rows.write.saveAsTable(params.target)
            rows.write.saveAsTable(params.rejects.getOrElse("mart.rejects"))
            if (params.audit) rows.write.saveAsTable("mart.audit")
          case None => sys.exit(1)
        }
      }
  reads: [farm.hives]
  writes: [mart.hives, mart.rejects, mart.audit]
  gaps: [star_unresolved Hives.scala:13, star_unresolved Hives.scala:14, star_unresolved Hives.scala:15]

- id: jvm-names-scopt-caller
  kind: jvm
  dialect: spark
  why: A caller's options go through their actions, and those that it leaves out keep their defaults.
  files:
    Hives.scala: *hives
    run.sh: spark-submit --class Hives app.jar --audit -s farm.wild --rejects mart.stung
  reads: [farm.wild]
  writes: [mart.hives, mart.stung, mart.audit]
  gaps: [star_unresolved Hives.scala:13, star_unresolved Hives.scala:14, star_unresolved Hives.scala:15]

- id: jvm-names-scala-patterns-and-scallop
  kind: jvm
  dialect: spark
  why: A pattern takes the arguments apart, and a Scallop option is named after its val.
  files:
    Copy.scala: |
      object Copy extends App {
        val Array(from, to, _*) = args
        spark.table(from).write.saveAsTable(to)
      }
    Sweep.scala: |
      object Sweep extends App {
        val conf = new Flags(args)
        spark.table(conf.inputTable()).write.saveAsTable(conf.save.output())
      }
      class Flags(words: Seq[String]) extends ScallopConf(words) {
        val inputTable = opt[String](required = true)
        val save = new Subcommand("save") { val output = opt[String](default = Some("mart.swept")) }
      }
    run.sh: |
      spark-submit --class Copy app.jar farm.bees mart.bees 3
      spark-submit --class Sweep app.jar --input-table farm.combs
  reads: [farm.bees, farm.combs]
  writes: [mart.bees, mart.swept]
  gaps: [star_unresolved Copy.scala:3, star_unresolved Sweep.scala:3]

- id: jvm-names-settings-class-with-companion
  kind: jvm
  dialect: spark
  why: Settings that a library fills keep their defaults. One with no default names nothing.
  files:
    Wax.scala: |
      object Wax {
        case class Config(source: String = "farm.wax", target: String)
        object Config { def apply(args: Array[String]): Config = configure[Config](args) }
        def main(args: Array[String]): Unit = melt(spark)(Config(args))
        def melt(spark: SparkSession)(config: Config): Try[Unit] = Try {
          spark.table(config.source).write.saveAsTable(config.target)
        }
      }
  reads: [farm.wax]
  writes: []
  gaps: [name_unknown Wax.scala:6]

- id: jvm-names-java-option-parsers
  kind: jvm
  dialect: postgres
  why: picocli's and Commons CLI's options take a caller's values under any of their spellings, else their defaults.
  files:
    Press.java: |
      class Press implements Runnable {
          @Option(names = {"-f", "--from"}) String from;
          @Option(names = "--to", defaultValue = "mart.juice") String to;
          public void run() { statement.executeUpdate("INSERT INTO " + to + " SELECT * FROM " + from); }
          public static void main(String... args) { new CommandLine(new Press()).execute(args); }
      }
    Peel.java: |
      class Peel {
          public static void main(String[] args) {
              options.addOption("t", "table", true, "What to empty");
              CommandLine line = new DefaultParser().parse(options, args);
              statement.executeUpdate("DELETE FROM " + line.getOptionValue("t", "farm.unused"));
          }
      }
    Core.java: |
      class Core {
          @Parameter(names = "--table") private String table = "farm.cores";
          void clear() { statement.executeUpdate("DELETE FROM " + table); }
      }
    run.sh: |
      java -cp app.jar Press -f farm.apples
      java -cp app.jar Peel --table farm.peels
  reads: [farm.apples]
  writes: [mart.juice, farm.peels, farm.cores]
  gaps: [star_unresolved Press.java:4, target_columns_unknown Press.java:4]

- id: jvm-names-injected-fields
  kind: jvm
  dialect: postgres
  why: A name reaches the class of an injected field, also behind an interface, and a class of settings gives one.
  files:
    Harvest.java: |
      class Harvest {
          @Autowired private Cleaner cleaner;
          @Inject private JobOptions options;
          private Mailer mailer;
          void run() {
              cleaner.clear("farm", "pears");
              cleaner.clear("farm", options.getTable());
              mailer.clear("farm.letters");
          }
      }
    Cleaner.java: "interface Cleaner { void clear(String... parts); }"
    CleanerImpl.java: |
      class CleanerImpl implements Cleaner {
          public void clear(String... parts) { jdbcTemplate.update("DELETE FROM " + String.join(".", parts)); }
      }
    JobOptions.java: |
      class JobOptions { String getTable() { return Optional.of("plums").orElseThrow(); } }
  reads: []
  writes: [farm.pears, farm.plums]
  gaps: [name_unknown CleanerImpl.java:2]

- id: jvm-names-enums-records-and-lombok
  kind: jvm
  dialect: postgres
  why: Constructors that the code does not spell keep their arguments.
  files:
    Crop.java: |
      @AllArgsConstructor @Getter
      enum Crop { OATS("farm.oats"), RYE("farm.rye"); private final String table; }
    Mill.java: |
      class Mill {
          record Target(String schema, String name) {}
          void grind() {
              Target target = new Target("mart", "flour");
              for (Crop crop : Crop.values()) {
                  jdbcTemplate.update("INSERT INTO " + target.schema() + "." + target.name() + " SELECT * FROM " + crop.getTable());
              }
          }
      }
  reads: [farm.oats, farm.rye]
  writes: [mart.flour]
  gaps: [star_unresolved Mill.java:6, target_columns_unknown Mill.java:6]

- id: jvm-names-s3-requests
  kind: jvm
  why: The AWS SDK takes the bucket and the key in a request.
  files:
    Barn.java: |
      class Barn {
          void move() {
              s3.copyObject(CopyObjectRequest.builder().sourceBucket("field").sourceKey("hay.csv")
                  .destinationBucket("barn").destinationKey("hay.csv").build());
              s3.getObject(new GetObjectRequest("field", "straw.csv"));
              s3.putObject(PutObjectRequest.builder().bucket("barn").key("count.csv").build(), body);
          }
      }
  reads: ["s3://field/hay.csv", "s3://field/straw.csv"]
  writes: ["s3://barn/hay.csv", "s3://barn/count.csv"]
  gaps: [star_unresolved Barn.java:3]

- id: jvm-names-anonymous-scala-class
  kind: jvm
  dialect: postgres
  why: The methods of an anonymous class are read.
  files:
    Sink.scala: |
      object Sink {
        val writer = new ForeachWriter[Row] {
          def process(row: Row): Unit = statement.executeUpdate("INSERT INTO farm.rain VALUES (1)")
        }
      }
  reads: []
  writes: [farm.rain]

- id: jvm-names-sql-in-resources
  kind: jvm
  dialect: postgres
  why: SQL comes from the class path through streams, Spring's resources and a file of properties.
  files:
    src/main/resources/sql/one.sql: DELETE FROM farm.ones
    src/main/resources/sql/two.sql: DELETE FROM farm.twos
    src/main/resources/sql/three.sql: DELETE FROM farm.threes
    src/main/resources/tables.properties: crop.table=farm.fours
    src/main/java/Chores.java: |
      class Chores {
          @Value("classpath:sql/one.sql") private Resource one;
          @Value("${crop.table}") private String table;
          void run() {
              jdbcTemplate.execute(StreamUtils.copyToString(one.getInputStream(), UTF_8));
              InputStream in = getClass().getResourceAsStream("/sql/two.sql");
              statement.execute(new BufferedReader(new InputStreamReader(in)).lines().collect(joining("\n")));
              ScriptUtils.executeSqlScript(connection, new ClassPathResource("sql/three.sql"));
              statement.execute(MessageFormat.format("DELETE FROM {0}", table));
          }
      }
  reads: []
  writes: [farm.ones, farm.twos, farm.threes, farm.fours]
  executes:
    - src/main/java/Chores.java#Chores.run -> src/main/resources/sql/one.sql
    - src/main/java/Chores.java#Chores.run -> src/main/resources/sql/two.sql
    - src/main/java/Chores.java#Chores.run -> src/main/resources/sql/three.sql

- id: jvm-names-spring-batch-and-simple-jdbc
  kind: jvm
  dialect: postgres
  why: Readers, writers and inserts are set up step by step, in any order.
  files:
    resources/in/hens.csv: "name,age\nAda,2\n"
    Steps.java: |
      class Steps {
          Object hens() { return new FlatFileItemReaderBuilder<Hen>().resource(new ClassPathResource("in/hens.csv")).build(); }
          String name(FieldSet fields) { return fields.readString("name"); }
          Object paged() { return new JdbcPagingItemReaderBuilder<Egg>().fromClause("from farm.eggs").selectClause("size").build(); }
          Object flat() { return new FlatFileItemReaderBuilder<Egg>().resource(new FileSystemResource("/in/eggs.csv")).build(); }
          void out(FlatFileItemWriter<Egg> unused) {
              FlatFileItemWriter<Egg> writer = new FlatFileItemWriter<>();
              writer.setResource(new FileSystemResource("/out/eggs.csv"));
              new SimpleJdbcInsert(source).withTableName("boxes").withSchemaName("mart").execute(row);
              Files.write(Paths.get("/out/count.csv"), bytes);
          }
      }
  reads: [farm.eggs, /in/eggs.csv, resources/in/hens.csv]
  writes: [mart.boxes, /out/eggs.csv, /out/count.csv]

- id: jvm-names-fallbacks-of-optionals
  kind: jvm
  dialect: postgres
  why: The fallback of a variable or an argument is a default. That of any other unknown value names nothing.
  files:
    Pens.scala: |
      object Pens {
        def clear(table: String) = statement.executeUpdate(s"DELETE FROM $table")
        def main(args: Array[String]): Unit = {
          clear(sys.env.get("PEN").getOrElse("farm.pigs"))
          clear(args.lift(0).getOrElse("farm.hens"))
          clear(registry.lookup().getOrElse("farm.nothing"))
        }
      }
  reads: []
  writes: [farm.pigs, farm.hens]
  gaps: [name_unknown Pens.scala:2]

- id: jvm-names-jpa-entities
  kind: jvm
  dialect: postgres
  why: JPQL and a repository name an entity, which is no table. One that does not state its table is a gap.
  files:
    Lamb.java: '@Entity @Table(schema = "farm", name = "lambs") class Lamb {}'
    Ewe.java: '@Entity @Table(name = "ewes") class Ewe {}'
    Ram.java: '@Entity class Ram {}'
    LambRepository.java: interface LambRepository extends JpaRepository<Lamb, Long> {}
    Flock.java: |
      class Flock {
          @Autowired private LambRepository lambs;
          void count() {
              entityManager.createQuery("select e from Ewe e join e.lambs l where e.age > 1").getResultList();
              entityManager.createQuery("select r from Ram r where r.age > 1").getResultList();
              lambs.save(lamb);
          }
      }
  reads: [ewes]
  writes: [farm.lambs]
  gaps: [name_unknown Flock.java:5]

- id: jvm-names-delta-table-from-a-builder
  kind: jvm
  dialect: spark
  why: A merge goes to the table that a builder has made.
  files:
    Silo.java: |
      class Silo {
          void fill() {
              var silo = DeltaTable.createIfNotExists(spark).location("/lake/silo").execute();
              silo.as("t").merge(spark.table("farm.grain").as("s"), "t.id = s.id").whenNotMatched().insertAll().execute();
          }
      }
  reads: [farm.grain]
  writes: [/lake/silo]
  gaps: [star_unresolved Silo.java:4]

- id: jvm-names-scala-setter-beside-getter
  kind: jvm
  dialect: postgres
  why: A method with arguments is told from its namesake that has none.
  files:
    Broom.scala: |
      class Broom(first: String) {
        private var table: String = first
        def target(name: String): Broom = { this.table = name; this }
        def target: String = this.table
        def sweep(): Unit = statement.executeUpdate(s"DELETE FROM $target")
      }
      object Yard { def main(args: Array[String]): Unit = new Broom("farm.porch").target("farm.yard").sweep() }
  reads: []
  writes: [farm.yard]
