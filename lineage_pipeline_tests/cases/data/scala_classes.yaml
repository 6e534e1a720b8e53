# The expected values are model-labelled. Every project and name here is made up.

- id: job-that-fills-in-a-trait
  why: The trait's `main` runs with each heir's names, and leaves no holed copy of its own.
  files:
    bay/Base.scala: |
      package bay
      trait Copy {
        def name: String
        lazy val target = s"mart.all_$name"
        def main(args: Array[String]): Unit = spark.table(s"raw.$name").select("boat").write.saveAsTable(target)
      }
    bay/Jobs.scala: |
      package bay
      object Nets extends Copy { val name = "nets" }
      object Pots extends Copy { override def name = "pots" }
  reads: [raw.nets, raw.pots]
  writes: [mart.all_nets, mart.all_pots]
  jobs:
    - bay/Jobs.scala#Nets.main reads raw.nets
    - bay/Jobs.scala#Nets.main writes mart.all_nets
    - bay/Jobs.scala#Pots.main reads raw.pots
    - bay/Jobs.scala#Pots.main writes mart.all_pots

- id: arguments-of-a-superclass
  files:
    Load.scala: |
      object Load {
        def main(args: Array[String]): Unit = spark.table(Nets.path).select("boat").write.saveAsTable(new Mart("boats").path)
      }
      case object Nets extends Table("raw", "nets")
      class Mart(name: String) extends Table[String]("mart", name)
      abstract class Table[T](schema: String, table: String) { val path = schema + "." + table }
  reads: [raw.nets]
  writes: [mart.boats]

- id: java-job-that-fills-in-a-base-class
  files:
    Copy.java: |
      public abstract class Copy {
        protected abstract String name();
        public void run(SparkSession s) { s.table("raw." + name()).select("boat").write().saveAsTable("mart.boats"); }
      }
    Nets.java: |
      public class Nets extends Copy {
        protected String name() { return "nets"; }
      }
  reads: [raw.nets]
  writes: [mart.boats]

- id: implicit-class-of-a-package-object
  files:
    bay/io/package.scala: |
      package bay
      package object io {
        val Schema = "mart"
        implicit class Storing(rows: DataFrame) { def store(name: String): Unit = rows.write.saveAsTable(s"$Schema.$name") }
      }
    bay/Load.scala: |
      package bay
      import bay.io._
      object Load { def main(args: Array[String]): Unit = spark.table("raw.nets").select("boat").store("boats") }
  reads: [raw.nets]
  writes: [mart.boats]
  columns: [raw.nets.boat -> mart.boats.boat]

- id: match-on-a-known-value
  files:
    Load.scala: |
      object Load {
        def source(kind: String) = kind match { case "net" | "seine" => "raw.nets"; case _ => "raw.pots" }
        def main(args: Array[String]): Unit = spark.table(source("seine")).show()
      }
  reads: [raw.nets]
  writes: []

- id: for-over-a-map
  files:
    Load.scala: |
      object Load extends App {
        val frames = for { (key, table) <- Map("n" -> "nets") ++ Map("p" -> "pots"); name = f"raw.$table%s" }
          yield key -> spark.table(name)
        frames("p").select("boat").writeTo("mart.boats").append
        for ((table, _) <- ("lines" :: Nil).zipWithIndex) spark.read.format("jdbc").option("dbtable", s"old.$table").load
      }
  reads: [raw.nets, raw.pots, old.lines]
  writes: [mart.boats]
  columns: [raw.pots.boat -> mart.boats.boat]

- id: reader-folded-over-unknown-options
  files:
    Load.scala: |
      import org.apache.hadoop.fs.Path
      object Load {
        def run(options: Seq[(String, String)]): Unit =
          options.foldLeft(spark.read) { case (reader, (key, value)) => reader.option(key, value) }
            .csv(new Path("s3://bay", "nets").toString).show()
      }
  reads: [nets]
  writes: []
  names: [s3://bay nets]

- id: default-that-only-describes-its-field
  files:
    Load.scala: |
      case class Config(inputFile: String = "path-to-input-file", kind: String = "nets")
      object Load {
        def run(config: Config): Unit = {
          val table = config.kind match { case "nets" => "mart.nets"; case _ => throw new IllegalStateException() }
          spark.read.csv(config.inputFile).write.saveAsTable(table)
        }
      }
  reads: []
  writes: [mart.nets]
  gaps: [name_unknown Load.scala:5]

- id: placeholders-and-repeated-parameters
  files:
    Load.scala: |
      case class Source(schema: String, name: String)
      object Load {
        def all(sources: Source*) = sources.map { case Source(schema, name) => "%s.%s" format (schema, name) }
        def main(args: Array[String]): Unit = all(Source("raw", "nets"), Source("raw", "pots"))
          .map(spark.table(_).select("boat")).reduce(_ union _).write.saveAsTable("mart.boats")
      }
  reads: [raw.nets, raw.pots]
  writes: [mart.boats]
  columns: [raw.nets.boat -> mart.boats.boat, raw.pots.boat -> mart.boats.boat]

- id: usage-example-in-a-comment
  why: It counts only for an option that has no default.
  files:
    Load.scala: |
      /**
       * spark-submit --class bay.Load \
       *   /srv/bay.jar \
       *   --source raw.nets \
       *   --target old.boats
       */
      object Load {
        case class Params(source: String = "", target: String = "mart.boats")
        val parser = new OptionParser[Params]("load") {
          opt[String]("source") required() action { (x, p) => p.copy(source = x) }
          opt[String]("target") action { (x, p) => p.copy(target = x) }
        }
        def main(args: Array[String]): Unit =
          parser.parse(args, Params()).foreach(p => spark.table(p.source).select("boat").write.saveAsTable(p.target))
      }
  reads: [raw.nets]
  writes: [mart.boats]
